from collections.abc import Iterator

from devices.config import ReplayConfig
from devices.sources import ONCE_ASSUMED_FOCAL_PX, SensorFaultError, UndescribedError, described
from devices.wire import Camera, Feed
from recognition.camera import UnknownCameraError
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.files.clips import read_clips


class Replay:
    """Frames or recordings in place of a sensor: the next clip each cycle, round and round."""

    def __init__(self, config: ReplayConfig) -> None:
        self._config = config
        self.camera = Camera(feed=Feed.REPLAY)
        self._remaining: Iterator[Clip] = iter(())

    def count(self) -> int:
        """The clips in one round. This reads them all, and so raises `InputError` for any file that is wrong."""
        return sum(map(bool, self._round()))

    def capture(self) -> Clip:
        try:
            if clip := next(self._remaining, None):
                return clip
            self._remaining = self._round()
            return next(self._remaining)
        except UnknownCameraError as error:
            self.camera = described(Feed.REPLAY, self._config, ONCE_ASSUMED_FOCAL_PX)
            raise UndescribedError from error
        except InputError as error:
            raise SensorFaultError(str(error)) from error

    def close(self) -> None:
        self._remaining = iter(())  # Letting go of a recording ends its decoder.

    def _round(self) -> Iterator[Clip]:
        for path in self._config.paths:
            for clip in read_clips(path, **self._config.model_dump(exclude={"paths"})):
                if (self._config.sensor or self._config.focal_px) and not self.camera.focal_px:
                    self.camera = described(Feed.REPLAY, self._config, clip.intrinsics.fx)
                yield clip
