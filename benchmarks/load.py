"""How many rooms two cores sustain, and what a clip costs. docs/contributing/figures.md has the method."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.capacity import costs, read_timer
from benchmarks.capacity.level import Level, hold
from harness.stress import footage
from harness.stress.home import CORES, Home, keep_to_two_cores, opened
from harness.stress.rooms import CYCLE_S

BUSY_SHARE = 0.65
"""Of the cores, on average. Rooms send in only 7 s of each 10, so more would fill them in those."""
STEP_ROOMS, STEP_DOWN = 50, 0.8
OVERLOAD = 2


@dataclass(frozen=True)
class Size:
    compared_rooms: int
    """The release sustains this many."""
    aim_rooms: int
    most_rooms: int
    warm_up_s: int
    turn_s: int
    turns: int
    sustain_s: int
    overload_s: int


FULL = Size(300, aim_rooms=600, most_rooms=5000, warm_up_s=20, turn_s=20, turns=2, sustain_s=120, overload_s=30)
TINY = Size(20, aim_rooms=20, most_rooms=20, warm_up_s=0, turn_s=5, turns=1, sustain_s=5, overload_s=5)


def run(*, tiny: bool) -> dict[str, object]:
    keep_to_two_cores()
    size, people = (TINY, footage.samples()) if tiny else (FULL, footage.simulated_elders())
    takes = [take for person in people for take in (*person.calm, *person.distressed)]
    timed = Path(read_timer.__file__).parent
    with opened(people, production=True, site_folder=timed) as home:
        with opened(people, production=True, site_folder=timed, released=True) as release:
            turns, release_turns = _in_turn(home, release, size)
        figures = _told(overhead(turns, release_turns))
        figures |= _told(_search(home, size, max(_suggested_by(turns[-1], CORES, size), size.aim_rooms)))
        figures |= {"memory_mb": costs.memory_mb(home), **home.mien.call(costs.in_postgresql)}
        too_many = OVERLOAD * max(figures["rooms_sustained"], size.compared_rooms)
        figures["past_capacity"] = asdict(_held(home, too_many, size.overload_s))
    if not tiny:
        with opened(people, production=False, site_folder=timed) as home:
            probe = _held(home, size.compared_rooms, size.turn_s)
            embedded = _search(home, size, _suggested_by(probe, 1, size))
        figures |= {f"embedded_{name}": value for name, value in embedded.items()}
    return figures | {
        "different_clips": len(takes),
        "mean_clip_kb": round(mean(len(take.packed) for take in takes) / 1000),
        "turns": [asdict(level) for level in turns],
        "release_turns": [asdict(level) for level in release_turns],
    }


def overhead(turns: list[Level], release_turns: list[Level]) -> dict[str, Any]:
    """A clip that is refused or not read costs a different amount, so one of those leaves no ratio."""
    ours_ms, release_ms = (mean(level.overhead_ms for level in each) for each in (turns, release_turns))
    is_fair = all(level.is_whole for level in turns + release_turns)
    return {
        "overhead_vs_release": round(ours_ms / release_ms, 3) if is_fair else None,
        "overhead_ms_a_clip": round(ours_ms, 2),
        "release_overhead_ms_a_clip": round(release_ms, 2),
    }


def _in_turn(first: Home, second: Home, size: Size) -> tuple[list[Level], list[Level]]:
    """In the order A B B A, so that a machine that slowly changes speed favours neither."""
    ours: list[Level] = []
    theirs: list[Level] = []
    order = [(first, ours), (second, theirs)]
    for home, _ in order if size.warm_up_s else []:
        _held(home, size.compared_rooms, size.warm_up_s)
    for _ in range(size.turns):
        for home, levels in order:
            levels.append(_held(home, size.compared_rooms, size.turn_s))
        order.reverse()
    return ours, theirs


def _search(home: Home, size: Size, rooms: int) -> dict[str, Any]:
    """The first level that holds, from this one down. On the way down the aim is not skipped."""
    levels: list[Level] = []
    while rooms:
        levels.append(_held(home, rooms, size.sustain_s, gives_up=True))
        if levels[-1].holds:
            break
        lower = _rounded(rooms * STEP_DOWN)
        rooms = size.aim_rooms if lower < size.aim_rooms < rooms else lower
    return {
        "rooms_sustained": rooms,
        "upload_to_observation_p95_s": levels[-1].p95_s if rooms else None,
        "levels": [asdict(level) for level in levels],
    }


def _suggested_by(probe: Level, readers: int, size: Size) -> int:
    """What would keep the cores, or else the readers, busy for `BUSY_SHARE` of the time."""
    cpu_ms = probe.cpu_ms_a_clip
    clips_per_s = min(CORES * 1000 / sum(cpu_ms.values()), readers * 1000 / cpu_ms["reader"])
    return min(_rounded(BUSY_SHARE * CYCLE_S * clips_per_s), size.most_rooms)


def _rounded(rooms: float) -> int:
    return int(rooms // STEP_ROOMS * STEP_ROOMS)


def _held(home: Home, rooms: int, seconds: int, *, gives_up: bool = False) -> Level:
    level = hold(home, rooms, seconds, gives_up=gives_up)
    print("holds" if level.holds else "fails", level, file=sys.stderr)
    return level


def _told(figures: dict[str, Any]) -> dict[str, Any]:
    """So that a run which is cut short still shows what it found."""
    print({name: value for name, value in figures.items() if name != "levels"}, file=sys.stderr)
    return figures
