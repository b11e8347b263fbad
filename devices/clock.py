"""A room's computer may have no battery for its clock, and have its time set at any moment."""

import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class SteadyClock:
    """Starts at the computer's time and never jumps, so the age of a clip stays true when that time is set.

    `memory` is a file through which it goes on from an earlier run, as long as the computer has not restarted.
    Otherwise it is not `resumed`, and nothing can be known of the age of what that run left.
    """

    def __init__(self, memory: Path) -> None:
        self._zero, self.resumed = datetime.now(UTC) - _uptime(), False
        self._memory = memory
        with suppress(OSError, ValueError):
            boot, zero = memory.read_text().split()
            if boot == BOOT_ID.read_text().strip():
                self._zero, self.resumed = datetime.fromisoformat(zero), True

    def __call__(self) -> datetime:
        return self._zero + _uptime()

    def remember(self) -> None:
        """Call this only once nothing is left that another clock has dated."""
        if not self.resumed:
            with suppress(OSError):
                self._memory.write_text(f"{BOOT_ID.read_text().strip()} {self._zero.isoformat()}")


def _uptime() -> timedelta:
    # Linux's monotonic clock stands still in suspend, which would stretch a permission.
    return timedelta(seconds=time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)))
