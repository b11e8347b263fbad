"""A home under load, put through one fault after another."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.database import queries
from harness.installation import eventually
from harness.stress import damage, faults, poison
from harness.stress.faults import Fault
from harness.stress.footage import Person
from harness.stress.home import Home, opened
from harness.stress.rooms import CYCLE_S, sending
from harness.stress.staff import polling

EVERY_S = 3 * CYCLE_S
POISONED_ROOMS = 10
ALERT_EVERY_S = 2
REPEATS_A_FAULT = 10
SETTLES_WITHIN_S = 90
"""A stray file is left alone for a minute, and a delivery whose sender died for half of one."""


@contextmanager
def prepared(people: Sequence[Person], rooms: int, *, production: bool) -> Iterator[tuple[Home, dict[str, Fault]]]:
    """Yields the home, and the faults that it can have."""
    with (
        opened(people, production=production, site_folder=Path(poison.__file__).parent) as home,
        faults.small_store(home.mien.folder / "clips") as filling,
    ):
        for room in home.grow_to(rooms + POISONED_ROOMS)[rooms:]:
            room.most = 0
        yield home, faults.ON_BOTH | filling | (faults.IN_PRODUCTION if production else faults.EMBEDDED)


def inject(home: Home, planned: Sequence[tuple[str, Fault]]) -> list[float]:
    """Each fault strikes once clips are being observed again. Returns the seconds that took, after each."""
    senders = [room for room in home.rooms if room.most]
    for room in home.distress(senders, [ALERT_EVERY_S * number for number in range(2 * len(planned))]):
        room.most = 1  # So that no later clip can make up for an alert that was lost.
    recoveries_s, chance = [], random.Random(0)
    with polling(home.screens), sending(home.rooms, EVERY_S) as reports:
        _await_progress(home)
        for name, fault in planned:
            fault(home)
            recoveries_s.append(_await_progress(home))
            print(f"{name}: observing again after {recoveries_s[-1]:.1f} s", file=sys.stderr)
            # A cycle later, a repeat that was not known for one would fall in an empty slot.
            earlier = [
                each for each in reports if each.is_acknowledged and (time.time() - each.sent_at) // CYCLE_S == 1
            ]
            for report in chance.sample(earlier, min(REPEATS_A_FAULT, len(earlier))):
                report.room.repeat(report)
    return recoveries_s


def settle(home: Home, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Let the rooms send what they still hold, and give the server its time. What is left then is damage."""
    deadline = time.time() + SETTLES_WITHIN_S
    while time.time() < deadline:
        for room in (holding := [room for room in home.rooms if room.spool]):
            room.send()
        if not (holding or damage.on_disk(home) or damage.uncalled(home)) and home.mien.call(queries.nothing_waits):
            return
        meanwhile()
        time.sleep(0.5)


def _await_progress(home: Home) -> float:
    """Until a clip that was captured from now on has been observed."""
    start = time.time()
    eventually(lambda: home.mien.call(queries.has_read_one_captured_after, start), "a new clip to be observed")
    return time.time() - start
