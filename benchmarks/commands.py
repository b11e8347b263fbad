"""How long each command takes from a new process, at the usual size and at ten times that.

The usual sizes are a home of 40 residents, each with 30 days of summaries and 8 hours of observations; a minute of
clips from a room; one clip to read; two to simulate; and a study of 12. Of `mien-fer reproduce` and `rebuild`, and of
`mien-agent pair` and `run`, only `--help` is timed. No peak of memory reads lower than this process's own.

The tiny size leaves out what is slow at any size: installing, the demo, and all of `mien-fer` but `read`.
"""

import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from django.core.management import find_commands

from benchmarks.command_costs import server
from benchmarks.command_costs.stopwatch import Cost, cost_of
from harness import wheel
from harness.installation import environment_with, free_port
from healthcare.operations import management
from recognition import SAMPLES

CLIP = SAMPLES / "chair/happy"
FACE_MODEL = Path(__file__).parents[2] / "shared/data/ict-facekit"  # `harness.data` would import much.
RESIDENTS, CLIPS = 40, 6


def run(*, tiny: bool) -> dict[str, object]:
    commands, repeats = (_every_command()[:1], 1) if tiny else (_every_command(), 3)
    helps = {" ".join(words): _median_s(repeats, *words, "--help") for words in commands}
    cost_of("mien-fer", "read", CLIP)  # A checkout compiles its kernels once.
    figures: dict[str, object] = {
        "slowest_help_s": max(helps.values()),
        "slowest_help": max(helps, key=helps.__getitem__),
        "read_one_clip_s": _median_s(repeats, "mien-fer", "read", CLIP),
        "agent_check_s": cost_of("mien-agent", "check", "--replay", CLIP).seconds,
    }
    if tiny:
        usual = large = _at_scale(1, residents=1, slow_ones=False)
    else:
        figures |= {
            "first_read_after_install_s": _first_reading_s(can_cache=True),
            "read_with_nowhere_to_cache_s": _first_reading_s(can_cache=False),
            "demo_until_it_listens_s": _demo().seconds,
        }
        usual, large = _at_scale(1, RESIDENTS), _at_scale(10, 10 * RESIDENTS)
    table = {
        name: {"usual_s": cost.seconds, "at_10x_s": large[name].seconds, "peak_mb": [cost.peak_mb, large[name].peak_mb]}
        for name, cost in usual.items()
    }
    growth = max(large[name].seconds / cost.seconds for name, cost in usual.items())
    return figures | {"worst_growth_at_10x": round(growth, 1), **table}


def _every_command() -> list[tuple[str, ...]]:
    from devices.cli import app as agent
    from recognition.commands import app as fer

    names = {
        "mien": [*find_commands(management.__path__[0]), "migrate", "check"],
        "mien-agent": [each.callback.__name__ for each in agent.registered_commands if each.callback],
        "mien-fer": [each.callback.__name__ for each in fer.registered_commands if each.callback],
    }
    return [words for program in names for words in [(program,), *((program, name) for name in names[program])]]


def _median_s(repeats: int, program: str, *arguments: object) -> float:
    return median(cost_of(program, *arguments).seconds for _ in range(repeats))


def _first_reading_s(*, can_cache: bool) -> float:
    """Straight after a wheel is installed."""
    with TemporaryDirectory(prefix="mien-") as name:
        installed, home = wheel.unpack_into(Path(name)), Path(name, "home")
        if can_cache:
            subprocess.run([sys.executable, "-m", "compileall", "-q", installed], check=True)  # As pip does.
        else:
            wheel.leave_nowhere_to_cache(installed, home)
        return cost_of("mien-fer", "read", CLIP, env=wheel.environment_of(installed, home)).seconds


def _demo() -> Cost:
    port = free_port()
    return server.to_listen(environment_with(), port, "demo", f"--port={port}")


def _at_scale(scale: int, residents: int, *, slow_ones: bool = True) -> dict[str, Cost]:
    with TemporaryDirectory(prefix="mien-") as name:
        commands = _recognition_commands(Path(name), scale)
        timed = commands if slow_ones else ["read"]
        costs = {f"mien-fer {each}": cost_of("mien-fer", each, *commands[each]) for each in timed}
        return costs | server.costs(Path(name), residents, CLIPS * scale)


def _recognition_commands(folder: Path, scale: int) -> dict[str, list[object]]:
    frames, study = folder / "frames", folder / "study"
    frames.mkdir()
    shutil.copy(CLIP / "camera.json", frames)
    for copy, frame in product(range(scale), CLIP.glob("*.png")):
        shutil.copy(frame, frames / f"{copy}{frame.name}")
    for copy, person, shown in product(range(2 * scale), ("bed", "chair", "glasses"), ("happy", "neutral")):
        shutil.copytree(SAMPLES / person / shown, study / person / shown / str(copy))
    cast = [f"--face-model={FACE_MODEL}", "--no-anny", "--people=2", "--act=happy", f"--takes={scale}"]
    return {
        "read": [frames],
        "show": [frames, f"--out={folder / 'shown.png'}"],
        "simulate": [folder / "simulated", *cast],
        "evaluate": [study, "--folds=3"],
        "train": [study, "--folds=3", f"--out={folder / 'model.npz'}"],
    }
