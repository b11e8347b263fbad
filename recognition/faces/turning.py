"""Pictures as a sensor would take them if it were mounted another way up."""

import math

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.camera import Intrinsics
from recognition.clip import Clip

ANY_WAY_UP = (0, 1, 2, 3)
_QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]], float)
QUARTER_TURNS = np.array([np.linalg.matrix_power(_QUARTER_TURN, n) for n in ANY_WAY_UP])
"""Each takes the camera axes of a clip that was turned so far back to those of the clip itself."""


def quarter_of(up: Floats) -> int:
    """How many quarter turns clockwise, in the picture, a direction is from upright."""
    return round(math.atan2(up[0], -up[1]) / (math.pi / 2)) % 4


def turned(clip: Clip, quarters: int) -> Clip:
    """Anticlockwise, which sets upright a head that was that many quarter turns clockwise."""
    frames_mm, lens = clip.frames_mm, clip.intrinsics
    for _ in range(quarters):
        lens = Intrinsics(lens.fy, lens.fx, lens.cy, frames_mm.shape[2] - 1 - lens.cx)
        frames_mm = np.stack([cv2.rotate(frame_mm, cv2.ROTATE_90_COUNTERCLOCKWISE) for frame_mm in frames_mm])
    return Clip(frames_mm, lens)
