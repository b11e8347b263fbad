"""A 10-frame 640x480 clip from raw frames to reading, beside MediaPipe Face Mesh, in turns on the same one core."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import mean, median

import cv2
import numpy as np
from platformdirs import user_cache_path
from skimage import data

from harness.data import DATA, FACE_MODEL
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.faces.resting import RestingFace
from recognition.files.clips import read_clips
from recognition.pipeline import Reader
from recognition.reading import EXPRESSIONS
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

PEER = "mediapipe==0.10.14"
PEOPLE, ROUNDS, SOAK_CLIPS = 24, 8, 10_000
SHOOT = Shoot(SENSOR_MODELS["d415-vga"], (600, 1200), strength=(0.6, 1), most_yaw=25, most_pitch=15)
BUSY_ROOM = DATA / "rooms" / "capture0005.png"

Job = tuple[Clip, RestingFace]


def run(*, tiny: bool) -> dict[str, object]:
    network, ldpp_dbn = Reader.load(), Reader.load("ldpp-dbn")
    jobs = list(_jobs(network, 2 if tiny else PEOPLE))
    busy_room_mm = next(read_clips(BUSY_ROOM, sensor="kinect1")).frames_mm
    in_busy_room = [(_before(clip, busy_room_mm), resting) for clip, resting in jobs]
    python = None if tiny else _peer_environment()  # Installing it takes minutes.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # The peer inherits it.

    rounds: dict[str, list[float]] = {"mediapipe": [], "clip": [], "busy_room_clip": [], "ldpp_dbn_clip": []}
    with _face_mesh(python) if python else nullcontext(lambda: math.nan) as peer:
        for _ in range(2 if tiny else ROUNDS):
            rounds["mediapipe"].append(mean(peer() for _ in jobs))
            rounds["clip"].append(mean(_seconds(network, job) for job in jobs))
            rounds["busy_room_clip"].append(mean(_seconds(network, job) for job in in_busy_room))
            rounds["ldpp_dbn_clip"].append(mean(_seconds(ldpp_dbn, job) for job in jobs))
    ms = {f"{name}_ms": round(1000 * median(seconds[1:]), 2) for name, seconds in rounds.items()}

    memory_mb = _resident_mb()
    soak = [_seconds(network, jobs[number % len(jobs)]) for number in range(10 if tiny else SOAK_CLIPS)]
    return {
        "vs_mediapipe": round(ms["mediapipe_ms"] / ms["clip_ms"], 2),
        "vs_mediapipe_in_a_busy_room": round(ms["mediapipe_ms"] / ms["busy_room_clip_ms"], 2),
        **ms,
        "share_classified": mean(bool(network.read(*job).probabilities) for job in jobs),
        "slowdown_over_10000_clips": round(median(soak[-1200:]) / median(soak[:1200]), 3),
        "rss_growth_mb": round(_resident_mb() - memory_mb, 1),
    }


def _jobs(reader: Reader, people: int) -> Iterator[Job]:
    studio, rng = Studio.open(FACE_MODEL, anny=False), np.random.default_rng(0)
    for number in range(people):
        person = studio.person(HELD_OUT + number, elder=True)
        resting = reader.resting_sample(film(rng, person, Shot(sensor=SHOOT.sensor, clutter=0)).clip)
        act = EXPRESSIONS[number % len(EXPRESSIONS)].replace("neutral", "talk")
        yield film(rng, person, SHOOT.draw(rng, person, act)).clip, resting


def _before(clip: Clip, room_mm: np.ndarray) -> Clip:
    """The person and their chair, in front of a real room that has far more to examine than a simulated one."""
    return Clip(np.where(clip.frames_mm > 1600, room_mm, clip.frames_mm), clip.intrinsics)


def _seconds(reader: Reader, job: Job) -> float:
    start = time.perf_counter()
    reader.read(*job)
    return time.perf_counter() - start


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _peer_environment() -> Path:
    folder = user_cache_path("mien") / PEER.replace("==", "-")
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True, stdout=sys.stderr)
    return python


@contextmanager
def _face_mesh(python: Path) -> Iterator[Callable[[], float]]:
    """Times the peer on a portrait that drifts a little, as the simulated heads do."""
    portrait = cv2.resize(data.astronaut()[:240, 60:380], (640, 480))  # type: ignore[no-untyped-call]
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, [np.roll(portrait, shift, axis=1) for shift in range(FRAMES_PER_CLIP)])
        command = [str(python), "-I", str(Path(__file__).with_name("face_mesh.py")), file.name]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

            def time_one_clip() -> float:
                assert process.stdin
                assert process.stdout
                print(file=process.stdin, flush=True)
                return float(process.stdout.readline())

            yield time_one_clip
