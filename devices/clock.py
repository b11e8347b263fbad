import time
from datetime import UTC, datetime, timedelta


class SteadyClock:
    """Starts at the computer's time and never jumps, so the age of a clip stays true when that time is set."""

    def __init__(self) -> None:
        self._zero = datetime.now(UTC) - _uptime()

    def __call__(self) -> datetime:
        return self._zero + _uptime()


def _uptime() -> timedelta:
    # Linux's monotonic clock stands still in suspend, which would stretch a permission.
    return timedelta(seconds=time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)))
