"""A running installation with ten units, on either back end."""

import os
import random
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from types import ModuleType

import httpx

from harness.database import queries
from harness.installation import THIS_VERSION, Installation, eventually, installed, the_release
from harness.release import stress_seed
from harness.servers import Server, postgresql, redis
from harness.stress import seed, staff
from harness.stress.footage import Person
from harness.stress.rooms import CYCLE_S, Room

UNITS = 10
CORES = 2


@dataclass
class Home:
    mien: Installation
    seed: ModuleType
    """The functions that fill it: `harness.stress.seed`, or the same by the release."""
    servers: dict[str, Server]
    people: Sequence[Person]
    screens: list[staff.Screen]
    called_at: dict[str, float]
    told_of_faults_at: list[float]
    address: str
    trust: ssl.SSLContext | None
    rooms: list[Room] = field(default_factory=list)

    def grow_to(self, rooms: int) -> list[Room]:
        if people := list(islice(cycle(self.people), len(self.rooms), rooms)):
            admissions = self.mien.call(self.seed.admit, [person.resting_face for person in people])
            self.rooms += [
                Room(self.address, seed.Admission(*each), person, self.trust)
                for each, person in zip(admissions, people, strict=True)
            ]
            self.mien.call(self.seed.analyse)
        return self.rooms[:rooms]

    def distress(self, among: Sequence[Room], after_s: Sequence[float]) -> list[Room]:
        """Some rooms that are quiet until those times, and whose first clip then completes ten minutes of distress."""
        able = [room for room in among if room.person.distressed and not room.is_distressed]
        chosen, now = random.Random(0).sample(able, len(after_s)), time.time()
        for room, wait_s in zip(chosen, after_s, strict=True):
            room.is_distressed, room.starts_at = True, now + wait_s
        self.mien.call(self.seed.record_distress, {room.admission.resident_id: room.starts_at for room in chosen})
        return chosen

    def catch_up(self) -> None:
        eventually(lambda: self.mien.call(queries.nothing_waits), "every clip to be read")


@contextmanager
def opened(
    people: Sequence[Person],
    *,
    production: bool,
    site_folder: Path,
    released: bool = False,
    lan: str = "",
    settings: Mapping[str, str] | None = None,
) -> Iterator[Home]:
    """With `production` on PostgreSQL and Redis, with a reader for each core. Otherwise `mien serve` as it comes.

    `site_folder` holds a `sitecustomize.py` for its processes. With `released` it runs the release's code.
    With `lan` it serves HTTPS, and is reached at that address.
    """
    version, seeding = (the_release(), stress_seed) if released else (THIS_VERSION, seed)
    with ExitStack() as stack:
        servers, options = {}, ["--lan"] if lan else []
        settings = {**(settings or {}), "PYTHONPATH": str(site_folder)}
        if production:
            servers = {"postgresql": stack.enter_context(postgresql())}
            servers["redis"] = stack.enter_context(redis())
            settings |= {"DATABASE_URL": servers["postgresql"].url, "REDIS_URL": servers["redis"].url}
            options += [f"--workers={CORES}"]
        webhook, called_at, told_at = stack.enter_context(staff.nurse_call())
        mien = stack.enter_context(installed(*options, version=version, **settings))
        if released:  # It need not understand a resting face of a later version.
            faces = mien.call(stress_seed.resting_faces, [person.resting_clip for person in people])
            people = [replace(person, resting_face=face) for person, face in zip(people, faces, strict=True)]
        address = f"https://{lan}:{mien.port}" if lan else mien.address
        trust = ssl.create_default_context(cafile=mien.folder / "tls/trusted.pem") if lan else None
        browser = partial(httpx.Client, base_url=address, headers={"Origin": address}, trust_env=False, timeout=30)
        screens = [
            staff.Screen(stack.enter_context(browser(verify=trust or True)), name)
            for name in mien.call(seeding.open_home, UNITS, webhook)
        ]
        home = Home(mien, seeding, servers, people, screens, called_at, told_at, address, trust)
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
