"""Python runs this as it starts. It gives the server's processes clips that crash, a clock and a network to play with.

The last two follow files in the folder MIEN_TRAPS.
"""

import ctypes
import ipaddress
import os
import resource
import sys
import time
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from typing import Any

SEGFAULT_FX, EXCEPTION_FX = 666.0, 667.0
VARIABLE, CLOCK, NO_NETWORK = "MIEN_TRAPS", "clock", "no-network"
"""The file `CLOCK` holds a monotonic time, and the seconds by which the clock is wrong from then on."""
CLOCK_READ_EVERY_S = 0.25
LAN_ADDRESS = "127.0.0.2"


def _poison_clips() -> None:
    """No clip is known to crash the reader. In a forked one, a clip with one of these focal lengths does."""
    if not (pipeline := sys.modules.get("recognition.pipeline")):
        return
    read = pipeline.Reader.read

    def trapped(reader: Any, clip: Any, resting: Any = None) -> Any:
        if clip.intrinsics.fx == SEGFAULT_FX:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        if clip.intrinsics.fx == EXCEPTION_FX:
            raise MemoryError
        return read(reader, clip, resting)

    pipeline.Reader.read = trapped


class _Clock:
    """Every process sets its clock at the same moment. Monotonic time is left alone."""

    def __init__(self, file: Path) -> None:
        self._file, self._wrong_by_s = file, 0.0

    def follow(self) -> None:
        self._set()
        Thread(target=self._keep_setting, daemon=True).start()

    def _keep_setting(self) -> None:
        while self._file.exists():
            self._set()
            time.sleep(CLOCK_READ_EVERY_S)

    def _set(self) -> None:
        from_s, wrong_by_s = map(float, self._file.read_text().split())
        if wrong_by_s != self._wrong_by_s:
            import time_machine  # Slow to import.

            time.sleep(max(0, from_s - time.monotonic()))
            time_machine.travel(time.time() + wrong_by_s - self._wrong_by_s).start()
            time.time()  # It starts to tick when it is first read.
            self._wrong_by_s = wrong_by_s


def _fake_the_network(is_down: Path) -> None:
    """The machine's one address is `LAN_ADDRESS`, which passes for a private one."""
    import psutil

    interfaces = {"eth0": [SimpleNamespace(family=2, address=LAN_ADDRESS)]}
    psutil.net_if_addrs = lambda: {} if is_down.exists() else interfaces  # type: ignore[assignment, return-value]
    ipaddress.IPv4Address.is_loopback = property(lambda address: str(address) == "127.0.0.1")  # type: ignore[method-assign, assignment]


if __name__ == "sitecustomize":
    os.register_at_fork(after_in_child=_poison_clips)
    _clock = _Clock(Path(os.environ[VARIABLE], CLOCK))
    _clock.follow()
    os.register_at_fork(after_in_child=_clock.follow)
    if "serve" in sys.orig_argv:
        _fake_the_network(Path(os.environ[VARIABLE], NO_NETWORK))
