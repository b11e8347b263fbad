"""A running installation with ten units, on either back end."""

import os
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice

import httpx
import psutil

from harness.database import queries
from harness.installation import Installation, eventually, installed
from harness.servers import Server, postgresql, redis
from harness.stress import seed, staff
from harness.stress.footage import Person
from harness.stress.rooms import CYCLE_S, Room

UNITS = 10
CORES = 2
PROGRAMS = {
    "web": "gunicorn",
    "worker": "--queues=clips",
    "alerts": "--queues=deliveries",
    "exports": "--queues=exports",
    "scheduler": " beat",
}
"""How each shows in a command line."""


@dataclass
class Home:
    mien: Installation
    servers: dict[str, Server]
    people: Sequence[Person]
    screens: list[staff.Screen]
    called_at: dict[str, float]
    rooms: list[Room] = field(default_factory=list)

    def grow_to(self, rooms: int) -> list[Room]:
        if people := list(islice(cycle(self.people), len(self.rooms), rooms)):
            admissions = self.mien.call(seed.admit, [person.resting_face for person in people])
            self.rooms += [Room(self.mien.address, *pair) for pair in zip(admissions, people, strict=True)]
            self.mien.call(seed.analyse)
        return self.rooms[:rooms]

    def distress(self, among: Sequence[Room], after_s: Sequence[float]) -> list[Room]:
        """Some rooms that are quiet until those times, and whose first clip then completes ten minutes of distress."""
        able = [room for room in among if room.person.distressed and not room.is_distressed]
        chosen, now = random.Random(0).sample(able, len(after_s)), time.time()
        for room, wait_s in zip(chosen, after_s, strict=True):
            room.is_distressed, room.starts_at = True, now + wait_s
        self.mien.call(seed.record_distress, {room.admission.resident_id: room.starts_at for room in chosen})
        return chosen

    def processes(self, program: str) -> list[psutil.Process]:
        """Its main process, and then those that it forked. Empty while it is down."""
        for main in psutil.Process(self.mien.pid).children():
            with suppress(psutil.Error):
                if PROGRAMS[program] in " ".join(main.cmdline()):
                    return [main, *main.children()]
        return []

    def catch_up(self) -> None:
        eventually(lambda: self.mien.call(queries.nothing_waits), "every clip to be read")


@contextmanager
def opened(people: Sequence[Person], *, production: bool, **settings: str) -> Iterator[Home]:
    """With `production` on PostgreSQL and Redis, with a reader for each core. Otherwise `mien serve` as it comes."""
    with ExitStack() as stack:
        servers, options = {}, []
        if production:
            servers = {"postgresql": stack.enter_context(postgresql())}
            servers["redis"] = stack.enter_context(redis())
            settings |= {"DATABASE_URL": servers["postgresql"].url, "REDIS_URL": servers["redis"].url}
            options = [f"--workers={CORES}"]
        webhook, called_at = stack.enter_context(staff.nurse_call())
        mien = stack.enter_context(installed(*options, **settings))
        screens = [
            staff.Screen(stack.enter_context(httpx.Client(base_url=mien.address, trust_env=False, timeout=30)), name)
            for name in mien.call(seed.open_home, UNITS, webhook)
        ]
        home = Home(mien, servers, people, screens, called_at)
        _warm_up(home)
        yield home


def keep_to_two_cores() -> None:
    """Whatever this process starts from now on inherits that."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])


def _warm_up(home: Home) -> None:
    for room in home.grow_to(len(home.people)):
        room.send(room.capture(time.time() - 6 * CYCLE_S))
        room.reports.clear()
    home.catch_up()
