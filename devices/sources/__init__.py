"""Where an agent's clips come from. Each module is one kind of `Source`."""

from typing import Protocol

import numpy as np

from devices.config import CameraConfig
from devices.wire import Camera, Feed
from recognition.clip import Clip

ONCE_ASSUMED_FOCAL_PX = 525
"""What an undescribed room reports as its camera, so that the server can tell whether the right one is another."""


class SensorFaultError(Exception):
    """No clip this cycle. The agent reports that, and asks again in the next."""


class SourceEndedError(SensorFaultError):
    """No clip ever again. The agent exits, so that whatever started it can start the source again too."""


class UndescribedError(SensorFaultError):
    """Release 0.1.0 took 640x480 frames for a Kinect 1, so a room may have been paired without a word on its camera."""

    def __init__(self) -> None:
        super().__init__("the size of its frames does not tell which camera it is. Re-pair it, and give --sensor.")


class Source(Protocol):
    camera: Camera
    """As far as it is known yet."""

    def capture(self) -> Clip:
        """About a second of depth, starting now. Raises `SensorFaultError`."""
        ...

    def close(self) -> None: ...


def described(feed: Feed, config: CameraConfig, focal_px: float) -> Camera:
    model = (config.sensor or "").lower()
    return Camera(feed=feed, model=model, focal_px=focal_px, depth_scale_mm=config.depth_scale_mm or 1)


def unless_frozen(clip: Clip) -> Clip:
    """A working sensor's noise never repeats itself. A frozen one would show one expression for ever."""
    first, last = clip.frames_mm[0], clip.frames_mm[-1]
    if np.array_equal(first, last):
        raise SensorFaultError("its picture is frozen." if first.any() else "it measures nothing. Is it covered?")
    return clip
