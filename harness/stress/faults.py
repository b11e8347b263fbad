"""The faults. Each is done to a running home from outside, and returns once its cause is gone."""

import errno
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from pathlib import Path

import psutil
from redis import Redis

from harness.database import queries
from harness.installation import eventually
from harness.stress.home import Home
from harness.stress.poison.sitecustomize import EXCEPTION_FX, SEGFAULT_FX
from recognition.reading import Status

Fault = Callable[[Home], None]

DOWN_S = 1
STORE_SIZE = "96m"


def kill(program: str, home: Home) -> None:
    home.mien.send_signal(program, signal.SIGKILL)


def kill_one_of(program: str, home: Home) -> None:
    eventually(lambda: home.mien.processes(program)[1:], f"the {program} to fork")[-1].kill()


def restart(server: str, how: signal.Signals, home: Home) -> None:
    home.servers[server].stop(how)
    time.sleep(DOWN_S)
    home.servers[server].start()
    home.mien.call(queries.reconnect)


def freeze_redis(home: Home) -> None:
    """For longer than a client waits, as when the network to it fails."""
    redis = psutil.Process(home.servers["redis"].pid)
    redis.suspend()
    time.sleep(3 * DOWN_S)
    redis.resume()


def flush_redis(home: Home) -> None:
    with Redis.from_url(home.servers["redis"].url) as client:
        client.flushall()


def flush_folder_broker(home: Home) -> None:
    shutil.rmtree(home.mien.folder / "queue", ignore_errors=True)


def fill_store(home: Home) -> None:
    """Inside `small_store`. Whatever room the workers free is filled again."""
    filler = home.mien.folder / "clips" / "filler"
    with filler.open("wb", buffering=0) as file:

        def fill() -> None:
            try:
                while True:
                    file.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

        _until_a_clip_is_refused(home, fill)
    filler.unlink(missing_ok=True)


def refuse_writes(home: Home) -> None:
    """No file that the web server writes may pass 4 KB: no clip, and on one machine no database either."""
    web = home.mien.processes("web")[1:]
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    for process in web:
        process.rlimit(resource.RLIMIT_FSIZE, (4096, most))
    _until_a_clip_is_refused(home)
    for process in web:
        process.rlimit(resource.RLIMIT_FSIZE, (most, most))


def send_poison(fx: float, home: Home) -> None:
    """From a room of its own. All that can come of it is a slot that shows a fault."""
    room = next(room for room in reversed(home.rooms) if room.most == 0 and not room.reports)
    take = room.person.calm[0]
    poison = replace(take, layout=take.layout.model_copy(update={"fx": fx}), outcome=Status.ERROR)
    room.send(room.capture(time.time(), poison))


ON_BOTH: dict[str, Fault] = {
    "a clip that kills the reader": partial(send_poison, SEGFAULT_FX),
    "a clip that makes the reader raise": partial(send_poison, EXCEPTION_FX),
    "kill -9 web": partial(kill, "web"),
    "kill -9 reader": partial(kill, "reader"),
    "kill -9 alerts": partial(kill, "alerts"),
    "kill -9 scheduler": partial(kill, "scheduler"),
    "kill -9 one web process": partial(kill_one_of, "web"),
    "kill -9 one reader process": partial(kill_one_of, "reader"),
    "refuse writes": refuse_writes,
}
IN_PRODUCTION: dict[str, Fault] = {
    "restart Redis": partial(restart, "redis", signal.SIGKILL),
    "freeze Redis": freeze_redis,
    "flush Redis": flush_redis,
    "restart PostgreSQL": partial(restart, "postgresql", signal.SIGINT),
    "crash PostgreSQL": partial(restart, "postgresql", signal.SIGQUIT),
}
EMBEDDED: dict[str, Fault] = {"flush the folder broker": flush_folder_broker}


@contextmanager
def small_store(folder: Path) -> Iterator[dict[str, Fault]]:
    """Mounts a small file system as the clip store, and yields the fault of filling it. That takes root."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={STORE_SIZE},mode=700", "mien-clips", str(folder)]
    if subprocess.call(mount):
        yield {}
        return
    try:
        yield {"fill the clip store": fill_store}
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _until_a_clip_is_refused(home: Home, meanwhile: Callable[[], None] = lambda: None) -> None:
    def refusals() -> int:
        meanwhile()
        return sum(report.answers.count(HTTPStatus.SERVICE_UNAVAILABLE) for r in home.rooms for report in r.reports)

    before = refusals()
    time.sleep(DOWN_S)
    eventually(lambda: refusals() > before, "the server to refuse a clip")
