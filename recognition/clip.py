from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recognition.arrays import Depth
from recognition.camera import Intrinsics

FRAMES_PER_CLIP = 10
MIN_FRAME_GAP_S = 0.09
"""Faster sensors are thinned to this, so that a clip spans about a second."""


@dataclass(frozen=True, eq=False)
class Frame:
    depth_mm: Depth
    intrinsics: Intrinsics


@dataclass(frozen=True, eq=False)
class Clip:
    """About a second of depth. `frames_mm` is (frames, height, width), with one to `FRAMES_PER_CLIP` frames."""

    frames_mm: Depth
    intrinsics: Intrinsics

    @classmethod
    def of(cls, frames: Iterable[Frame]) -> Self:
        """From one camera's frames, each let go of as soon as it is copied: a clip in 720p is 18 MB."""
        for index, frame in enumerate(frames):
            if index == 0:
                frames_mm = np.empty((FRAMES_PER_CLIP, *frame.depth_mm.shape), np.uint16)
            frames_mm[index] = frame.depth_mm
        return cls(frames_mm[: index + 1], frame.intrinsics)
