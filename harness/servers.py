"""Throw-away PostgreSQL and Redis servers on loopback, as durable as those of `compose.yaml`."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from redis import Redis, RedisError

from harness.installation import eventually, free_port

Launch = Callable[[], subprocess.Popen[Any]]


class Server:
    """A server that can be stopped, and started again on the same port and data."""

    def __init__(self, url: str, launch: Launch, is_ready: Callable[[], bool]) -> None:
        self.url, self._launch, self._is_ready = url, launch, is_ready

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        self._process = self._launch()
        eventually(lambda: self._process.poll() is not None or self._is_ready(), f"{self.url} to answer")
        if self._process.returncode is not None:
            raise RuntimeError(f"The server of {self.url} ended with status {self._process.returncode}.")

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self._process.send_signal(how)
        self._process.wait()


def initdb() -> Path | None:
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve() if found else None


@contextmanager
def postgresql(*settings: str) -> Iterator[Server]:
    """Its `url` is a DATABASE_URL."""
    if not (create := initdb()):
        raise RuntimeError("PostgreSQL is not installed: apt-get install postgresql")
    port = free_port()
    with TemporaryDirectory(prefix="mien-postgresql-") as folder:
        options: dict[str, Any] = {"cwd": folder, "stdout": subprocess.DEVNULL, "env": os.environ | {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        cluster = ["--pgdata=data", "--username=mien", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run([create, *cluster], check=True, **options)
        address = ["-h", "127.0.0.1", f"--port={port}"]
        serve = [f"{create.parent}/postgres", "-D", "data", *address, "-k", "", "--log_min_messages=panic"]
        serve += settings
        ask = [f"{create.parent}/pg_isready", "--quiet", *address, "--username=mien"]
        url = f"postgres://mien@127.0.0.1:{port}/postgres"
        with _serving(url, lambda: subprocess.Popen(serve, **options), lambda: not subprocess.call(ask)) as server:
            yield server


@contextmanager
def redis(*options: str) -> Iterator[Server]:
    """Its `url` is a REDIS_URL."""
    if not shutil.which("redis-server"):
        raise RuntimeError("Redis is not installed: apt-get install redis-server")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    with TemporaryDirectory(prefix="mien-redis-") as folder:
        serve = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--dir", folder]
        as_in_compose = ["--save", "", "--maxmemory-policy", "noeviction"]
        launch = partial(subprocess.Popen, [*serve, *as_in_compose, *options], stdout=subprocess.DEVNULL)
        with _serving(url, launch, partial(_pongs, url)) as server:
            yield server


@contextmanager
def _serving(url: str, launch: Launch, is_ready: Callable[[], bool]) -> Iterator[Server]:
    server = Server(url, launch, is_ready)
    try:
        server.start()
        yield server
    finally:
        server.stop()


def _pongs(url: str) -> bool:
    try:
        with Redis.from_url(url) as client:
            return bool(client.ping())
    except RedisError:
        return False
