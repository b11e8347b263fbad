"""A real agent against a real server: what it loses, and what it costs. docs/installing/agent.md has the method."""

import os
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from uuid import uuid4

import django
import numpy as np
import psutil

from benchmarks.agent_process import AgentProcess
from devices import wire
from harness.data import FACE_MODEL
from harness.installation import SAMPLES, Installation, eventually, installed
from recognition.clip import Clip
from recognition.faces.finder import Finder
from recognition.files.camera_file import CameraFile
from recognition.files.clips import read_clips
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

ROUNDS, SENSORS = 6, 12
FREEZE_S = 6
"""Longer than the agent waits, so that the server takes clips whose answer nobody hears."""
CYCLES = 12
SOAK_CLIPS, WARM_UP_CLIPS = 10_000, 200
PEOPLE = 6

Figures = dict[str, object]


def run(*, tiny: bool) -> Figures:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
    django.setup()
    from harness.database import seed

    with (
        TemporaryDirectory(prefix="mien-") as folder,
        installed() as troubled,
        installed(MIEN_REPORTS_PER_CYCLE=str(SOAK_CLIPS)) as steady,
        ThreadPoolExecutor() as threads,
    ):
        for mien in (troubled, steady):
            mien.call(seed.open_home)
        faults = threads.submit(_through_faults, troubled, Path(folder, "faults"))
        soak = threads.submit(_over_many_clips, steady, Path(folder, "soak"))
        finder, clips = Finder.load(), _faces_at_one_metre()
        alone = next(clip for clip in clips if finder.survey(clip).people == 1)  # Or else it would send no clips.
        cost = _at_the_default_sampling(steady, Path(folder, "cost"), alone)
        return faults.result() | cost | soak.result() | _sizes(finder, clips)


def _through_faults(mien: Installation, folder: Path) -> Figures:
    from harness.database import queries, seed

    tokens = [mien.call(seed.move_in, f"Resident {number}").token for number in range(SENSORS)]
    rng, faults, waiting_at_kills = random.Random(0), 0, 0
    with closing(AgentProcess.replaying(folder, mien.address, tokens, paths=[SAMPLES / "chair/happy"])) as agent:

        def let_it_capture() -> None:
            count = len(agent.clips) + rng.randint(1, 3)
            eventually(lambda: agent.has_captured(count), "the agent to capture")

        for _ in range(ROUNDS):
            let_it_capture()
            faults += _signal(mien, "worker", signal.SIGKILL)
            faults += _signal(mien, "gunicorn", signal.SIGSTOP)
            time.sleep(FREEZE_S)
            _signal(mien, "gunicorn", signal.SIGCONT)
            let_it_capture()
            faults += _signal(mien, "gunicorn", signal.SIGKILL)
            let_it_capture()
            waiting_at_kills += len(list(folder.glob("spool/*/*.report")))
            agent.kill_and_restart()
            faults += 1
        let_it_capture()
        with suppress(TimeoutError):
            eventually(lambda: not any(folder.glob("spool/*/*.report")), "the spool to empty")
    with suppress(TimeoutError):
        eventually(lambda: mien.call(queries.nothing_waits), "the worker to read every clip")
    captured, observed = Counter(agent.clips), Counter(mien.call(queries.reports_observed))
    return {
        "kills_and_outages": faults,
        "clips_captured": captured.total(),
        "clips_waiting_at_kills": waiting_at_kills,
        "clips_lost": (captured - observed).total(),
        "clips_duplicated": (observed - captured).total(),
    }


def _signal(mien: Installation, program: str, number: signal.Signals) -> int:
    """To all the processes of one of the server's programs, once it runs. Returns 1, for the count of faults."""

    def leaders() -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return [child for child in psutil.Process(mien.pid).children() if program in child.cmdline()]
        return []

    eventually(leaders, f"the {program} to run")
    os.killpg(leaders()[0].pid, number)
    return 1


def _at_the_default_sampling(mien: Installation, folder: Path, clip: Clip) -> Figures:
    from harness.database import seed

    _describe(folder / "frames", clip)
    for number, frame_mm in enumerate(clip.frames_mm):
        np.save(folder / f"frames/{number}.npy", frame_mm)
    token = mien.call(seed.move_in, "Watched").token
    with closing(AgentProcess.replaying(folder, mien.address, [token], paths=[folder / "frames"])) as agent:
        eventually(lambda: agent.has_captured(2), "the agent to settle")
        began, cpu_s = time.monotonic(), agent.cpu_s()
        eventually(lambda: agent.has_captured(2 + CYCLES), f"{CYCLES} cycles")
        share = (agent.cpu_s() - cpu_s) / (time.monotonic() - began)
        return {"cpu_share": round(share, 4), "rss_mb": round(agent.memory_mb("VmHWM"), 1)}


def _over_many_clips(mien: Installation, folder: Path) -> Figures:
    """The clips are dated before the resident came, so the server checks and answers each but reads none."""
    from harness.database import seed

    clip = next(read_clips(SAMPLES / "chair/happy"))
    _describe(folder, clip)
    np.save(folder / "c.npy", clip.frames_mm)
    token = mien.call(seed.move_in, "Soaked", days_ago=0).token
    arguments = ("replay", mien.address, *["c.npy"] * (SOAK_CLIPS + 3 * WARM_UP_CLIPS), "--once", "--spool=spool")
    with closing(AgentProcess(folder, *arguments, environment={"MIEN_AGENT_TOKEN": token})) as agent:
        eventually(lambda: agent.has_captured(WARM_UP_CLIPS), "the agent to settle")
        first, before_mb = len(agent.clips), agent.memory_mb("VmRSS")
        while not agent.has_captured(first + SOAK_CLIPS):
            time.sleep(0.25)
        return {"rss_growth_mb": round(agent.memory_mb("VmRSS") - before_mb, 2), "soak_clips": len(agent.clips) - first}


def _describe(folder: Path, clip: Clip) -> None:
    folder.mkdir(parents=True)
    CameraFile(**asdict(clip.intrinsics)).save(folder)


def _faces_at_one_metre() -> list[Clip]:
    """Simulated elders, as a D415 sees them in the mode that the agent asks of it."""
    studio, rng = Studio.open(FACE_MODEL, anny=False), np.random.default_rng(0)
    shot = Shot(act="talk", sensor=SENSOR_MODELS["d415"], distance_mm=1000)
    return [film(rng, studio.person(HELD_OUT + number, elder=True), shot).clip for number in range(PEOPLE)]


def _sizes(finder: Finder, clips: list[Clip]) -> Figures:
    now, sizes_kb = datetime.now(UTC), []
    for head in (finder.survey(clip).crop(clip) for clip in clips):
        report = wire.Report(
            id=uuid4(), captured_at=now, sent_at=now, sight=wire.Sight.FACE, layout=wire.Layout.of(head)
        )
        sizes_kb.append(len(wire.join(report, wire.pack(head))) / 1000)
    return {"clip_kb": round(mean(sizes_kb), 1), "largest_clip_kb": round(max(sizes_kb), 1)}
