"""Where an agent's clips come from."""

from collections.abc import Iterator
from typing import Protocol

from devices.config import ReplayConfig
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.files.clips import read_clips


class SensorFaultError(Exception):
    """No clip this cycle. The agent reports that, and asks again in the next."""


class Source(Protocol):
    def capture(self) -> Clip:
        """About a second of depth, starting now. Raises `SensorFaultError`."""
        ...


class Replay:
    """Frames from files in place of a sensor: the next clip each cycle, round and round."""

    def __init__(self, config: ReplayConfig) -> None:
        self._config = config
        self._remaining: Iterator[Clip] = iter(())

    def count(self) -> int:
        """The clips in one round. This reads them all, and so raises `InputError` for any file that is wrong."""
        return sum(1 for _ in self._round())

    def capture(self) -> Clip:
        try:
            if clip := next(self._remaining, None):
                return clip
            self._remaining = self._round()
            return next(self._remaining)
        except InputError as error:
            raise SensorFaultError(str(error)) from error

    def _round(self) -> Iterator[Clip]:
        for path in self._config.paths:
            yield from read_clips(path, **self._config.model_dump(exclude={"paths"}))
