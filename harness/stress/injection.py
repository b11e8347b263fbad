"""A home under load, put through one fault after another."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

from harness.database import queries
from harness.stress import damage, faults
from harness.stress.faults import Fault
from harness.stress.footage import Person
from harness.stress.home import Home, opened
from harness.stress.rooms import CYCLE_S, Room, sending
from harness.stress.staff import polling
from harness.stress.traps import sitecustomize as traps
from harness.stress.trial import EVERY_S, Trial

REPEATS_A_FAULT = 10
SETTLES_WITHIN_S = 180
"""A stray file is left alone for a minute, and a long outage leaves a backlog in every room."""


@contextmanager
def prepared(people: Sequence[Person], rooms: int, *, most_faults: int, production: bool) -> Iterator[Trial]:
    """Beside these rooms it has spare ones. A fault uses up to three, whose people must be able to look distressed."""
    spare = 3 * most_faults * len(people) // sum(bool(person.distressed) for person in people)
    with TemporaryDirectory(prefix="mien-traps-") as folder, faults.small_disk() as disk:
        Path(folder, traps.CLOCK).write_text("0 0")
        settings = {traps.VARIABLE: folder, "MIEN_DATA_DIR": str(disk)}
        site_folder = Path(traps.__file__).parent
        with opened(
            people, production=production, site_folder=site_folder, lan=traps.LAN_ADDRESS, settings=settings
        ) as home:
            quiet = home.grow_to(rooms + spare)[rooms:]
            for room in quiet:
                room.most = 0
            yield Trial(home, Path(folder), quiet)


def inject(trial: Trial, planned: Sequence[tuple[str, Fault]]) -> None:
    """Each fault strikes once clips are being observed again. One alert is due just before it, and one just after."""
    home, chance = trial.home, random.Random(0)

    def report_now(room: Room) -> None:
        room.send(room.capture(time.time()))

    with polling(home.screens), sending(home.rooms, EVERY_S) as reports:
        trial.await_progress()
        for name, fault in planned:
            done = len(trial.recoveries_s)
            first, second = trial.distressed_room(), trial.distressed_room()
            report_now(first)
            (meanwhile := Timer(faults.DOWN_S / 2, report_now, [second])).start()
            fault(trial)
            trial.await_progress()
            meanwhile.join()
            print(f"{name}: observing again after {max(trial.recoveries_s[done:]):.1f} s", file=sys.stderr)
            # A cycle later, a repeat that was not known for one would fall in an empty slot.
            earlier = [
                each for each in reports if each.is_acknowledged and (time.time() - each.sent_at) // CYCLE_S == 1
            ]
            for report in chance.sample(earlier, min(REPEATS_A_FAULT, len(earlier))):
                report.room.repeat(report)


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
