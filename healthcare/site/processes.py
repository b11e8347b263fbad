"""Keeps a few Python programs running together, and stops them together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

POLL_S = 0.1
RESTART_AFTER_S = 3
TIME_TO_STOP_S = 15
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

logger = logging.getLogger(__name__)


class StartError(Exception):
    """The message says what could not start, and what to do."""


@dataclass(frozen=True)
class Program:
    name: str
    module: str
    arguments: tuple[str, ...] = ()


class Supervisor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._children: dict[Program, subprocess.Popen[bytes]] = {}

    def start(self, *programs: Program) -> None:
        for program in programs:
            # In a session of its own, Ctrl-C reaches a program only through `stop`, and its workers can be found.
            self._children[program] = subprocess.Popen(
                [sys.executable, "-P", "-m", program.module, *program.arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                preexec_fn=_end_with_parent,
            )

    def complete(self, program: Program) -> None:
        """Run a program to its end."""
        self.start(program)
        if self._children[program].wait():
            raise StartError(f"The {program.name} failed, for the reason above.")
        del self._children[program]

    def wait_until(self, ready: Callable[[], bool]) -> None:
        while not ready():
            for program in self._ended():
                raise StartError(f"The {program.name} could not start, for the reason above.")
            time.sleep(POLL_S)

    def keep_running(self) -> None:
        """Start again whatever ends, until interrupted."""
        while True:
            time.sleep(RESTART_AFTER_S)
            for program in self._ended():
                child = self._children[program]
                logger.error("The %s ended with status %d. Starting it again.", program.name, child.returncode)
                _kill_group(child)
                self.start(program)

    def stop(self) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + TIME_TO_STOP_S
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(deadline - time.monotonic())
            _kill_group(child)

    def _ended(self) -> list[Program]:
        return [program for program, child in self._children.items() if child.poll() is not None]


@contextmanager
def supervising(environment: Mapping[str, str]) -> Iterator[Supervisor]:
    """Ctrl-C, SIGTERM or a closed terminal ends the block quietly. Nothing started in it outlives it."""
    supervisor = Supervisor(environment)
    _on_stop_signals(_interrupt)
    try:
        with suppress(KeyboardInterrupt):
            yield supervisor
    finally:
        _on_stop_signals(signal.SIG_IGN)
        supervisor.stop()


def _interrupt(*_: object) -> None:
    _on_stop_signals(signal.SIG_IGN)  # make passes on the signal that the terminal has already sent.
    raise KeyboardInterrupt


def _on_stop_signals(handler: Callable[..., None] | signal.Handlers) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, handler)


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _end_with_parent() -> None:
    """Even a supervisor that is killed outright leaves nothing behind, where the kernel can see to that."""
    if sys.platform == "linux":
        pr_set_pdeathsig = 1
        ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGTERM)
