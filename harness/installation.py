"""A throw-away Mien, run by the commands that a home would run."""

import multiprocessing
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, ParamSpec, TypeVar

import django
from django.conf import settings as django_settings

import recognition
from healthcare.operations.serve import listens

P = ParamSpec("P")
T = TypeVar("T")

SAMPLES = Path(recognition.__file__).parent / "samples"
PATIENCE_S = 180
"""Enough for a first start, which compiles the kernels, on a busy machine."""

_spoken_for: list[ExitStack] = []


@dataclass(frozen=True)
class Installation:
    address: str
    folder: Path
    pid: int
    _shell: Executor

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function in a process that has this installation's settings, as `mien shell` would."""
        return self._shell.submit(function, *args, **kwargs).result()

    def replay(self, token: str, paths: Sequence[Path], *options: str) -> dict[str, int]:
        """Send frames through a real agent. Returns how many reports it sent, by sight."""
        with TemporaryDirectory(dir=self.folder) as spool:
            arguments = [self.address, *map(str, paths), "--once", f"--spool={spool}", *options]
            agent = subprocess.run(
                [script("mien-agent"), "replay", *arguments],
                env=os.environ | {"MIEN_AGENT_TOKEN": token},
                capture_output=True,
                text=True,
                timeout=PATIENCE_S,
            )
        if agent.returncode:
            raise RuntimeError(agent.stderr)
        return {sight: int(count) for sight, count in (line.split(": ") for line in agent.stdout.splitlines())}


@contextmanager
def installed(*options: str, **settings: str) -> Iterator[Installation]:
    """`mien serve` on an empty data folder. `settings` are environment variables, such as DATABASE_URL."""
    with TemporaryDirectory(prefix="mien-") as folder:
        environment, port = environment_with(MIEN_DATA_DIR=folder, **settings), free_port()
        with (
            running([script("mien"), "serve", f"--port={port}", *options], environment, port) as server,
            shell_of(environment) as shell,
        ):
            yield Installation(f"http://127.0.0.1:{port}", Path(folder), server.pid, shell)


def shell_of(environment: Mapping[str, str]) -> Executor:
    """A process with that installation's settings, in which to run functions."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _enter, (environment,))


@contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str], port: int, log: IO[bytes] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """A server, from when it listens on its port until the block ends."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=log) as server:
        try:
            eventually(lambda: listens(port) or server.poll() is not None, f"{command[0]} to listen")
            if server.returncode is not None:
                raise RuntimeError(f"{command[0]} ended with status {server.returncode}.")
            yield server
        finally:
            server.terminate()


def environment_with(**settings: str) -> dict[str, str]:
    """This environment, less whatever leads to a real installation."""
    real = ("MIEN_", "DATABASE_URL", "REDIS_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(real)} | settings


def script(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


def free_port() -> int:
    """From below the range that the kernel hands out, so that no outgoing connection takes it first."""
    for port in random.sample(range(8200, 8300), 100):
        with suppress(OSError), ExitStack() as unless_taken, socket.create_server(("127.0.0.1", port)):
            # Its UDP twin tells other callers that it is spoken for, until its server has had time to start.
            unless_taken.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            _spoken_for.append(unless_taken.pop_all())
            if len(_spoken_for) > 12:
                _spoken_for.pop(0).close()
            return port
    raise RuntimeError("No port from 8200 to 8299 is free.")


def eventually(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_S} s for {what}.")
        time.sleep(0.25)


def _enter(environment: Mapping[str, str]) -> None:
    if django_settings.configured:
        raise RuntimeError("The main module has set Django up, so this process would reach a real installation.")
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="healthcare.site.settings")
    django.setup()
