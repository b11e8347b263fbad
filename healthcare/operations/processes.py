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
from functools import partial
from pathlib import Path
from typing import NoReturn

from healthcare.site.environment import PULSE_VARIABLE

POLL_S = 0.1
RESTART_AFTER_S = 1
TIME_TO_STOP_S = 15
LATE_AFTER_S, STUCK_AFTER_S = 10, 20
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # Work is parallel as processes.

logger = logging.getLogger(__name__)


class StartError(Exception):
    """The message says what could not start, and what to do."""


@dataclass(frozen=True)
class Program:
    name: str
    module: str
    arguments: tuple[str, ...] = ()
    niceness: int = 0
    gives_work: bool = False
    """Whether the others have a pulse only while this one has."""
    stuck_after_s: float = STUCK_AFTER_S
    pulse_file: Path | None = None
    """If a health check wants it in a certain place."""

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-P", "-m", self.module, *self.arguments]

    def replace_this_process(self) -> NoReturn:
        os.nice(self.niceness)
        os.execve(sys.executable, self.command, {**_ONE_THREAD, **os.environ})


class PulseFile:
    """A file that a program touches while it works. One that has never touched it is not judged by it."""

    def __init__(self, file: Path) -> None:
        self.file, self._last_at, self._touched_at_ns = file, float("inf"), 0
        file.unlink(missing_ok=True)

    def missing_for_s(self) -> float:
        """Below 0 until the first. The file's time is not compared with the clock on the wall, which can jump."""
        with suppress(FileNotFoundError):
            if (touched_at_ns := self.file.stat().st_mtime_ns) != self._touched_at_ns:
                self._last_at, self._touched_at_ns = time.monotonic(), touched_at_ns
        return time.monotonic() - self._last_at

    def excuse(self) -> None:
        self._last_at = max(self._last_at, time.monotonic())


class Supervisor:
    def __init__(self, environment: Mapping[str, str], pulse_folder: Path) -> None:
        pulse_folder.mkdir(exist_ok=True)
        self._environment, self._pulse_folder = environment, pulse_folder
        self._children: dict[Program, subprocess.Popen[bytes]] = {}
        self._pulses: dict[Program, PulseFile] = {}

    def start(self, *programs: Program) -> None:
        for program in programs:
            pulse = self._pulses[program] = PulseFile(program.pulse_file or self._pulse_folder / program.name)
            # In a group of its own, Ctrl-C reaches a program only through `stop`, and its workers can be found.
            # Not in a session of its own: Linux shares the processor equally between those, whatever their niceness.
            self._children[program] = subprocess.Popen(
                program.command,
                env={**_ONE_THREAD, **self._environment, PULSE_VARIABLE: str(pulse.file)},
                stdin=subprocess.DEVNULL,
                process_group=0,
                preexec_fn=partial(_as_a_child, program.niceness),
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

    def keep_running(self, until: Callable[[], bool] = lambda: False) -> None:
        """Or until interrupted."""
        while not until():
            time.sleep(RESTART_AFTER_S)
            self.mend()

    def mend(self) -> None:
        """Start again whatever has ended or is stuck."""
        for program, what in self._failures().items():
            logger.error("The %s %s. Starting it again.", program.name, what)
            _kill_group(self._children[program])
            self.start(program)

    def stop(self) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + TIME_TO_STOP_S
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(deadline - time.monotonic())
            _kill_group(child)

    def _failures(self) -> dict[Program, str]:
        givers = [pulse for program, pulse in self._pulses.items() if program.gives_work]
        if not all(0 <= pulse.missing_for_s() <= LATE_AFTER_S for pulse in givers):
            for program, pulse in self._pulses.items():
                if not program.gives_work:
                    pulse.excuse()
        failures = {}
        for program, child in self._children.items():
            if child.poll() is not None:
                failures[program] = f"ended with status {child.returncode}"
            elif self._pulses[program].missing_for_s() > program.stuck_after_s:
                failures[program] = f"has been stuck for {program.stuck_after_s:g} s"
        return failures

    def _ended(self) -> list[Program]:
        return [program for program, child in self._children.items() if child.poll() is not None]


@contextmanager
def supervising(environment: Mapping[str, str], data_folder: Path) -> Iterator[Supervisor]:
    """Ctrl-C, SIGTERM or a closed terminal ends the block quietly. Nothing started in it outlives it."""
    supervisor = Supervisor(environment, data_folder / "pulses")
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


def _as_a_child(niceness: int) -> None:
    """Even a supervisor that is killed outright leaves nothing behind, where the kernel can see to that."""
    os.nice(niceness)
    if sys.platform == "linux":
        pr_set_pdeathsig = 1
        ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGTERM)
