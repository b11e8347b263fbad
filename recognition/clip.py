from dataclasses import dataclass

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
