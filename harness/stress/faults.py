"""The faults. Each is done to a running home from outside, and returns once its cause is gone."""

import errno
import os
import resource
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from redis import Redis

from harness.database import queries
from harness.installation import eventually
from harness.stress import damage
from harness.stress.traps import sitecustomize as traps
from harness.stress.trial import Trial
from recognition.reading import Status

Fault = Callable[[Trial], None]

DOWN_S = 1
STALL_S = 28
DISK_SIZE = "400m"
HOUR_S = 3600


def kill(program: str, trial: Trial) -> None:
    trial.home.mien.send_signal(program, signal.SIGKILL)


def kill_one_of(program: str, trial: Trial) -> None:
    eventually(lambda: trial.home.mien.processes(program)[1:], f"the {program} to fork")[-1].kill()


def hang_reader(trial: Trial) -> None:
    """For good, unless Mien mends it."""
    trial.home.mien.send_signal("reader", signal.SIGSTOP)


def stall_web(trial: Trial) -> None:
    trial.home.mien.send_signal("web", signal.SIGSTOP)
    time.sleep(STALL_S)
    trial.home.mien.send_signal("web", signal.SIGCONT)


def restart(server: str, how: signal.Signals, trial: Trial) -> None:
    trial.home.servers[server].stop(how)
    time.sleep(DOWN_S)
    trial.home.servers[server].start()
    trial.home.mien.call(queries.reconnect)


def freeze_redis(trial: Trial) -> None:
    """For longer than a client waits, as when the network to it fails."""
    redis = psutil.Process(trial.home.servers["redis"].pid)
    redis.suspend()
    time.sleep(3 * DOWN_S)
    redis.resume()


def flush_redis(trial: Trial) -> None:
    with Redis.from_url(trial.home.servers["redis"].url) as client:
        client.flushall()


def flush_folder_broker(trial: Trial) -> None:
    shutil.rmtree(trial.home.mien.folder / "queue", ignore_errors=True)


def fill_disk(lasting_s: float, trial: Trial) -> None:
    """Of `small_disk`. Whatever room Mien frees is filled again."""
    filler, until = trial.home.mien.folder / "filler", time.time() + lasting_s
    with filler.open("wb", buffering=0) as file:

        def fill() -> None:
            try:
                while True:
                    file.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

        _until_a_clip_is_refused(trial, fill)
        while time.time() < until:
            fill()
            time.sleep(0.05)
    filler.unlink()


def refuse_writes(trial: Trial) -> None:
    """No file that the web server writes may pass 4 KB: no clip, and on one machine no database either."""
    web = trial.home.mien.processes("web")[1:]
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    for process in web:
        process.rlimit(resource.RLIMIT_FSIZE, (4096, most))
    _until_a_clip_is_refused(trial)
    for process in web:
        process.rlimit(resource.RLIMIT_FSIZE, (most, most))


def send_poison(fx: float, trial: Trial) -> None:
    """From a room of its own. All that can come of it is a slot that shows a fault."""
    room = trial.spare.pop()
    take = room.person.calm[0]
    poison = replace(take, layout=take.layout.model_copy(update={"fx": fx}), outcome=Status.ERROR)
    room.send(room.capture(time.time(), poison))


def send_halves(trial: Trial) -> None:
    """More than the web server has threads, cut off in the handshake or the body. They stay open while it recovers."""
    with ExitStack() as cut_off:
        for _ in range(4):
            handshake = cut_off.enter_context(socket.create_connection((traps.LAN_ADDRESS, trial.home.mien.port)))
            handshake.sendall(b"\x16\x03\x01")
        for room in trial.home.rooms[:12]:
            cut_off.enter_context(closing(room.send_half()))
        trial.await_progress()


def set_clock(wrong_by_s: float, trial: Trial) -> None:
    """An alert must get through while it is wrong. Then it is put right."""
    _let_alerts_through(trial)
    trial.set_clock(wrong_by_s)
    trial.await_progress()
    room = trial.distressed_room()
    room.send(room.capture(time.time()))
    _let_alerts_through(trial)
    trial.set_clock(0)


def restart_at_the_true_time(trial: Trial) -> None:
    _let_alerts_through(trial)
    trial.set_clock(HOUR_S)
    trial.await_progress()
    with trial.home.mien.without_power():
        trial.set_clock(0)


def tear_state_files(trial: Trial) -> None:
    """A power cut leaves half of each file that Mien does not sync, and of the scheduler's file of release 0.1.0."""
    folder = trial.home.mien.folder
    with trial.home.mien.without_power():
        (folder / "schedule.dat").write_bytes(os.urandom(1000))
        (folder / "queue/clips").mkdir(parents=True, exist_ok=True)
        (folder / "queue/clips/0-torn.json").write_text('{"body": "W1tdLCB7fV0="}')
        for file in (*folder.glob("queue/*/*"), *folder.glob("pulses/*"), *folder.glob("*.lock")):
            os.truncate(file, file.stat().st_size // 2)
        if "redis" in trial.home.servers:
            restart("redis", signal.SIGKILL, trial)


def start_before_the_network(trial: Trial) -> None:
    with trial.home.mien.without_power():
        (trial.traps / traps.NO_NETWORK).touch()
    time.sleep(3 * DOWN_S)
    (trial.traps / traps.NO_NETWORK).unlink()


ON_BOTH: dict[str, Fault] = {
    "a clip that kills the reader": partial(send_poison, traps.SEGFAULT_FX),
    "a clip that makes the reader raise": partial(send_poison, traps.EXCEPTION_FX),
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
SLOW: dict[str, Fault] = {
    "hang the reader": hang_reader,
    "stall the web server": stall_web,
    "half-sent uploads": send_halves,
    "clock back 2 minutes": partial(set_clock, -120),
    "clock back an hour": partial(set_clock, -HOUR_S),
    "clock ahead two years": partial(set_clock, 2 * 365 * 24 * HOUR_S),
    "an hour fast, then a restart at the true time": restart_at_the_true_time,
    "torn state files": tear_state_files,
    "a late network": start_before_the_network,
}
FULL_DISK: dict[str, Fault] = {"fill the data disk": partial(fill_disk, 0)}
LONG_OUTAGE: dict[str, Fault] = {"fill the data disk for over two minutes": partial(fill_disk, damage.OUTAGE_S + 10)}


@contextmanager
def small_disk() -> Iterator[Path]:
    """For the data folder. Only root can mount one, and anyone else gets an ordinary folder, which is not filled."""
    with TemporaryDirectory(prefix="mien-") as folder:
        subprocess.call(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE},mode=700", "mien-data", folder])
        try:
            yield Path(folder)
        finally:
            if os.path.ismount(folder):
                subprocess.run(["umount", "--lazy", folder], check=True)


def _let_alerts_through(trial: Trial) -> None:
    """Their ten minutes of distress were written by the old clock. Any that stays uncalled counts as lost."""
    time.sleep(DOWN_S)
    deadline = time.time() + damage.OUTAGE_S
    while damage.uncalled(trial.home) and time.time() < deadline:
        time.sleep(0.25)


def _until_a_clip_is_refused(trial: Trial, meanwhile: Callable[[], None] = lambda: None) -> None:
    def refusals() -> int:
        meanwhile()
        reports = (report for room in trial.home.rooms for report in room.reports)
        return sum(report.answers.count(HTTPStatus.SERVICE_UNAVAILABLE) for report in reports)

    before = refusals()
    time.sleep(DOWN_S)
    eventually(lambda: refusals() > before, "the server to refuse a clip")
