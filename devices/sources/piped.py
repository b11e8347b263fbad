"""Raw frames from another program, for any sensor that has no driver here."""

import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np

from devices.config import PipeConfig
from devices.sources import (
    ONCE_ASSUMED_FOCAL_PX,
    SensorFaultError,
    SourceEndedError,
    UndescribedError,
    described,
    unless_frozen,
)
from devices.wire import Feed
from recognition.camera import UnknownCameraError
from recognition.clip import FRAMES_PER_CLIP, MIN_FRAME_GAP_S, Clip, Frame
from recognition.files.pipes import read_exactly
from recognition.files.units import to_millimetres

PATIENCE_S = 4
STANDARD_INPUT = 0

_ENDED = "its frames on standard input have ended."


class Piped:
    """The pipe is drained all the time, and frames are kept only during a capture, so none is ever stale."""

    def __init__(self, config: PipeConfig, pipe: int = STANDARD_INPUT, patience_s: float = PATIENCE_S) -> None:
        self._config, self._patience_s = config, patience_s
        try:
            focal_px, self._is_described = config.intrinsics.fx, True
        except UnknownCameraError:
            focal_px, self._is_described = ONCE_ASSUMED_FOCAL_PX, False
        self.camera = described(Feed.PIPE, config, focal_px)
        self._wanted: SimpleQueue[bytearray] | None = None
        self._reader = Thread(target=self._drain, args=[pipe], daemon=True)
        self._reader.start()

    def capture(self) -> Clip:
        if not self._is_described:
            raise UndescribedError
        self._wanted = SimpleQueue()
        try:
            if self._reader.is_alive():
                with suppress(Empty):
                    return unless_frozen(Clip.of(self._frames(self._wanted)))
        finally:
            self._wanted = None
        if self._reader.is_alive():
            raise SensorFaultError(f"no frame came on standard input for {self._patience_s:g} s.")
        raise SourceEndedError(_ENDED)

    def close(self) -> None:
        """The pipe belongs to whoever opened it."""

    def _frames(self, arriving: SimpleQueue[bytearray]) -> Iterator[Frame]:
        config = self._config
        for _ in range(FRAMES_PER_CLIP):
            units = np.frombuffer(arriving.get(timeout=self._patience_s), "<u2").reshape(config.height, config.width)
            yield Frame(to_millimetres(units, config.depth_scale_mm), config.intrinsics)

    def _drain(self, pipe: int) -> None:
        kept_at = -MIN_FRAME_GAP_S
        with suppress(EOFError, OSError):
            while True:
                frame = read_exactly(pipe, 2 * self._config.width * self._config.height)
                if (wanted := self._wanted) and time.monotonic() - kept_at >= MIN_FRAME_GAP_S:
                    kept_at = time.monotonic()
                    wanted.put(frame)
