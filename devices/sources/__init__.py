"""Where an agent's clips come from. Each module is one kind of `Source`."""

from typing import Protocol

import numpy as np

from recognition.clip import Clip


class SensorFaultError(Exception):
    """No clip this cycle. The agent reports that, and asks again in the next."""


class SourceEndedError(SensorFaultError):
    """No clip ever again. The agent exits, so that whatever started it can start the source again too."""


class Source(Protocol):
    def capture(self) -> Clip:
        """About a second of depth, starting now. Raises `SensorFaultError`."""
        ...

    def close(self) -> None: ...


def unless_frozen(clip: Clip) -> Clip:
    """A working sensor's noise never repeats itself. A frozen one would show one expression for ever."""
    first, last = clip.frames_mm[0], clip.frames_mm[-1]
    if np.array_equal(first, last):
        raise SensorFaultError("its picture is frozen." if first.any() else "it measures nothing. Is it covered?")
    return clip
