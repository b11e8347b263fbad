"""A throw-away Mien, run by the commands that a home would run."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, ParamSpec, TypeVar

import psutil

from harness import release
from harness.shell import shell_of
from healthcare.operations.serve import listens

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE_S = 180
"""Enough for a first start, which compiles the kernels, on a busy machine."""
PROGRAMS = {
    "web": "gunicorn",
    "reader": "--queues=clips",
    "alerts": "--queues=deliveries",
    "exports": "--queues=exports",
    "scheduler": " beat",
}
"""How each shows in a command line."""

_spoken_for: list[ExitStack] = []


def script(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


@dataclass(frozen=True)
class Version:
    """One version of Mien. Run its commands in `root`, since Celery and gunicorn import from there first."""

    root: Path
    mien: Sequence[str]
    agent: Sequence[str]

    def environment(self, **settings: str) -> dict[str, str]:
        environment = environment_with(**settings)
        folders = [str(self.root), environment.get("PYTHONPATH")]
        return environment | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}

    def shell(self, **settings: str) -> Executor:
        return shell_of(self.environment(**settings), self.root)


THIS_VERSION = Version(Path(__file__).parents[1], [script("mien")], [script("mien-agent")])


def the_release() -> Version:
    root = release.source()
    return Version(root, [sys.executable, "manage.py"], [sys.executable, "-m", "devices"])


@dataclass
class Installation:
    port: int
    folder: Path
    pid: int
    _shell: Executor
    _serve: Callable[[], int]

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def kill(self) -> None:
        """Every process at once. `call` still works."""
        serve = psutil.Process(self.pid)
        serve.suspend()
        for process in [*serve.children(recursive=True), serve]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        eventually(lambda: not listens(self.port), "the port to be free")

    @contextmanager
    def without_power(self) -> Iterator[None]:
        """After the block `mien serve` starts again."""
        self.kill()
        yield
        self.pid = self._serve()

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function in a process that has this installation's settings, as `mien shell` would."""
        return self._shell.submit(function, *args, **kwargs).result()

    def processes(self, program: str) -> list[psutil.Process]:
        """Its main process, and then those that it forked. Empty while it is down."""
        for main in psutil.Process(self.pid).children():
            with suppress(psutil.Error):
                if PROGRAMS[program] in " ".join(main.cmdline()):
                    return [main, *main.children()]
        return []

    def send_signal(self, program: str, number: signal.Signals) -> None:
        """To all of its processes, once it runs."""
        os.killpg(eventually(lambda: self.processes(program), f"the {program} to run")[0].pid, number)

    def replay(self, token: str, paths: Sequence[Path], *options: str, agent: Version = THIS_VERSION) -> dict[str, int]:
        """Send frames through a real agent. Returns how many reports it sent, by sight."""
        with TemporaryDirectory(dir=self.folder) as spool:
            arguments = [self.address, *map(str, paths), "--once", f"--spool={spool}", *options]
            ended = subprocess.run(
                [*agent.agent, "replay", *arguments],
                cwd=agent.root,
                env=agent.environment(MIEN_AGENT_TOKEN=token),
                capture_output=True,
                text=True,
                timeout=PATIENCE_S,
            )
        if ended.returncode:
            raise RuntimeError(ended.stderr)
        return {sight: int(count) for sight, count in (line.split(": ") for line in ended.stdout.splitlines())}


@contextmanager
def installed(*options: str, version: Version = THIS_VERSION, **settings: str) -> Iterator[Installation]:
    """`mien serve` on an empty data folder, unless `settings` name one. They are environment variables."""
    with TemporaryDirectory(prefix="mien-") as folder:
        environment, port = version.environment(**{"MIEN_DATA_DIR": folder} | settings), free_port()
        command = [*version.mien, "serve", f"--port={port}", *options]

        def serve() -> int:
            return servers.enter_context(running(command, environment, port, cwd=version.root)).pid

        with ExitStack() as servers, shell_of(environment, version.root) as shell:
            yield Installation(port, Path(environment["MIEN_DATA_DIR"]), serve(), shell, serve)


@contextmanager
def running(
    command: Sequence[str],
    environment: Mapping[str, str],
    port: int,
    log: IO[bytes] | None = None,
    cwd: Path | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """A server, from when it listens on its port until the block ends."""
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL, stderr=log) as server:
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


def eventually(condition: Callable[[], T], what: str) -> T:
    """Gives the first result that is true."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_S} s for {what}.")
        time.sleep(0.25)
    return result
