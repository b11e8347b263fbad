from dataclasses import dataclass

from recognition.arrays import Depth
from recognition.camera import Intrinsics

FRAMES_PER_CLIP = 10


@dataclass(frozen=True, eq=False)
class Clip:
    """About a second of depth. `frames_mm` is (frames, height, width), with one to `FRAMES_PER_CLIP` frames."""

    frames_mm: Depth
    intrinsics: Intrinsics
