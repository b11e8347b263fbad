"""How many rooms two cores sustain, each sending a clip every 10 s. docs/installing/sizing.md gives the method."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean

from benchmarks.capacity import costs
from benchmarks.capacity.level import Level, hold
from harness.stress import footage
from harness.stress.home import CORES, Home, keep_to_two_cores, opened

PROBES, PROBE_ROOMS, PROBE_S = 3, 500, 20
SUSTAIN_S, OVERLOAD_S = 120, 30
STEP_DOWN = 0.8
OVERLOAD = 2


def run(*, tiny: bool) -> dict[str, object]:
    keep_to_two_cores()
    people = footage.simulated_elders()
    takes = [take for person in people for take in (*person.calm, *person.distressed)]
    with opened(people, production=True) as home:
        sustained, levels = _search(home, readers=CORES)
        footprint = {"memory_mb": costs.memory_mb(home), **home.mien.call(costs.in_postgresql)}
        overloaded = _told(hold(home, OVERLOAD * sustained.rooms, OVERLOAD_S, gives_up=False))
    with opened(people, production=False) as home:
        embedded, embedded_levels = _search(home, readers=1)
    return {
        "rooms_sustained": sustained.rooms,
        "embedded_rooms_sustained": embedded.rooms,
        "upload_to_observation_p95_s": sustained.p95_s,
        "embedded_upload_to_observation_p95_s": embedded.p95_s,
        "different_clips": len(takes),
        "mean_clip_kb": round(mean(len(take.packed) for take in takes) / 1000),
        **footprint,
        "levels": [asdict(level) for level in levels],
        "past_capacity": asdict(overloaded),
        "embedded_levels": [asdict(level) for level in embedded_levels],
    }


def _search(home: Home, readers: int) -> tuple[Level, Sequence[Level]]:
    """A short probe suggests a level. Only one that holds for two minutes counts, and each failure lowers it."""
    levels = [_told(hold(home, PROBE_ROOMS, PROBE_S))]
    while not levels[-1].holds and len(levels) < PROBES:  # One slow moment would otherwise choose the level.
        levels.append(_told(hold(home, PROBE_ROOMS, PROBE_S)))
    rooms = max(_suggested_by(levels[-1], readers), PROBE_ROOMS if levels[-1].holds else 0)
    while rooms:
        levels.append(_told(hold(home, rooms, SUSTAIN_S)))
        if levels[-1].holds:
            return levels[-1], levels
        lower = _rounded(rooms * STEP_DOWN)
        rooms = PROBE_ROOMS if lower < PROBE_ROOMS < rooms else lower
    raise RuntimeError("No level held. Is the machine busy with something else?")


def _suggested_by(probe: Level, readers: int) -> int:
    """What would keep the cores, or else the readers, three quarters busy."""
    cpu_ms = probe.cpu_ms_a_clip
    clips_per_s = min(CORES * 1000 / sum(cpu_ms.values()), readers * 1000 / cpu_ms["worker"])
    return _rounded(0.75 * 10 * clips_per_s)


def _rounded(rooms: float) -> int:
    return int(rooms // 50 * 50)


def _told(level: Level) -> Level:
    print("holds" if level.holds else "fails", level, file=sys.stderr)
    return level
