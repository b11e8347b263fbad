"""A real agent and a real server: what the agent loses and costs. docs/contributing/figures.md has the method."""

import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np

from benchmarks.agent_process import AgentProcess
from devices import wire
from harness.data import FACE_MODEL
from harness.database import queries, seed
from harness.installation import Installation, eventually, installed
from recognition import SAMPLES
from recognition.clip import Clip
from recognition.faces.finder import Finder
from recognition.files.camera_file import CameraFile
from recognition.files.clips import read_clips
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

SENSORS, PEOPLE = 12, 6
FREEZE_S = 6
"""Longer than the agent waits, so that the server takes clips whose answer nobody hears."""
SPARE_CLIPS = 600
"""For the warm-up, and so that the agent still runs when its memory is read."""

Figures = dict[str, object]


@dataclass(frozen=True)
class Size:
    rounds_of_faults: int
    cycles: int
    soak_clips: int
    warm_up_clips: int


FULL = Size(rounds_of_faults=6, cycles=12, soak_clips=10_000, warm_up_clips=200)
TINY = Size(rounds_of_faults=1, cycles=1, soak_clips=10, warm_up_clips=2)


def run(*, tiny: bool) -> Figures:
    size = TINY if tiny else FULL
    with TemporaryDirectory(prefix="mien-") as folder, ThreadPoolExecutor() as threads, _home() as steady:
        soak = threads.submit(_over_many_clips, steady, Path(folder, "soak"), size)
        finder, clips = Finder.load(), [_sample_clip()] if tiny else _faces_at_one_metre()
        alone = next(clip for clip in clips if finder.survey(clip).people == 1)  # Or else it would send no clips.
        cost = threads.submit(_at_the_default_sampling, steady, Path(folder, "cost"), alone, size.cycles)
        if tiny:  # One server is enough, once the others have finished with it.
            wait([soak, cost])
        with nullcontext(steady) if tiny else _home() as troubled:
            faults = _through_faults(troubled, Path(folder, "faults"), size.rounds_of_faults)
        return faults | cost.result() | soak.result() | _sizes(finder, clips)


@contextmanager
def _home() -> Iterator[Installation]:
    with installed(MIEN_REPORTS_PER_CYCLE=str(FULL.soak_clips)) as mien:
        mien.call(seed.open_home)
        yield mien


def _sample_clip() -> Clip:
    return next(read_clips(SAMPLES / "chair/happy"))


def _through_faults(mien: Installation, folder: Path, rounds: int) -> Figures:
    residents = [mien.call(seed.move_in, f"Resident {number}") for number in range(SENSORS)]
    ids, tokens = [each.id for each in residents], [each.token for each in residents]
    rng, waiting_at_kills = random.Random(0), 0
    with closing(AgentProcess.replaying(folder, mien.address, tokens, paths=[SAMPLES / "chair/happy"])) as agent:

        def let_it_capture() -> None:
            count = len(agent.clips) + rng.randint(1, 3)
            eventually(lambda: agent.has_captured(count), "the agent to capture")

        for _ in range(rounds):
            let_it_capture()
            mien.send_signal("reader", signal.SIGKILL)
            mien.send_signal("web", signal.SIGSTOP)
            time.sleep(FREEZE_S)
            mien.send_signal("web", signal.SIGCONT)
            let_it_capture()
            mien.send_signal("web", signal.SIGKILL)
            let_it_capture()
            waiting_at_kills += len(list(folder.glob("spool/*/*.report")))
            agent.kill_and_restart()
        let_it_capture()
        with suppress(TimeoutError):
            eventually(lambda: not any(folder.glob("spool/*/*.report")), "the spool to empty")
    with suppress(TimeoutError):
        eventually(lambda: mien.call(queries.nothing_waits), "the worker to read every clip")
    captured, observed = Counter(agent.clips), Counter(mien.call(queries.reports_observed, ids))
    return {
        "kills_and_outages": 4 * rounds,
        "clips_captured": captured.total(),
        "clips_waiting_at_kills": waiting_at_kills,
        "clips_lost": (captured - observed).total(),
        "clips_duplicated": (observed - captured).total(),
    }


def _at_the_default_sampling(mien: Installation, folder: Path, clip: Clip, cycles: int) -> Figures:
    _describe(folder / "frames", clip)
    for number, frame_mm in enumerate(clip.frames_mm):
        np.save(folder / f"frames/{number}.npy", frame_mm)
    token = mien.call(seed.move_in, "Watched").token
    with closing(AgentProcess.replaying(folder, mien.address, [token], paths=[folder / "frames"])) as agent:
        eventually(lambda: agent.has_captured(2), "the agent to settle")
        began, cpu_s = time.monotonic(), agent.cpu_s()
        eventually(lambda: agent.has_captured(2 + cycles), f"{cycles} cycles")
        share = (agent.cpu_s() - cpu_s) / (time.monotonic() - began)
        return {"cpu_share": round(share, 4), "rss_mb": round(agent.memory_mb("VmHWM"), 1)}


def _over_many_clips(mien: Installation, folder: Path, size: Size) -> Figures:
    """The clips are dated before the resident came, so the server checks and answers each but reads none."""
    clip = _sample_clip()
    _describe(folder, clip)
    np.save(folder / "c.npy", clip.frames_mm)
    token = mien.call(seed.move_in, "Soaked", days_ago=0).token
    arguments = ("replay", mien.address, *["c.npy"] * (size.soak_clips + SPARE_CLIPS), "--once", "--spool=spool")
    with closing(AgentProcess(folder, *arguments, environment={"MIEN_AGENT_TOKEN": token})) as agent:
        eventually(lambda: agent.has_captured(size.warm_up_clips), "the agent to settle")
        first, before_mb = len(agent.clips), agent.memory_mb("VmRSS")
        while not agent.has_captured(first + size.soak_clips):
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
