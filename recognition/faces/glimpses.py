"""The view of a candidate that the finder's networks judge.

A glimpse has a fixed size in millimetres and is taken straight on, so that neither distance, lens nor place in the
picture changes it. It is fine in the middle, where a face would be, and coarse at the rim, where shoulders would be.
"""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from recognition.arrays import Depth, Floats, Integers, Mask
from recognition.camera import Intrinsics
from recognition.faces.pose import looking_along
from recognition.faces.turning import QUARTER_TURNS
from recognition.jit import kernel

SIZE = 48
_STEPS = np.linspace(-1, 1, SIZE)
OFFSETS_MM = 135 * _STEPS + 195 * _STEPS**5
HOLE, OUTSIDE = -128, -127
HALF_SCALE_MM = 80

# The columns of a network's answer. Offsets are from the anchor, along the viewpoint's axes, in `UNIT_MM`.
IS_HEAD, SHOWS_FACE, CENTRE, NOSE, UP, OUT = 0, 1, slice(2, 5), slice(5, 8), slice(8, 11), slice(11, 14)
ANSWERS = 14
UNIT_MM = 50


@dataclass(frozen=True, eq=False)
class Viewpoints:
    anchors_mm: Floats
    """(n, 3) points to look at."""
    axes: Floats
    """(n, 3, 3): each view's right, down and forward, as columns."""

    @classmethod
    def upright(cls, anchors_mm: Floats) -> Self:
        return cls(anchors_mm, looking_along(anchors_mm))

    @classmethod
    def turned(cls, anchors_mm: Floats, quarters: int) -> Self:
        """The views that would be upright in a picture that was turned so far."""
        turn = QUARTER_TURNS[quarters]
        return cls(anchors_mm, turn @ looking_along(anchors_mm @ turn))

    def rolled(self, radians: Floats) -> Self:
        turns = np.array([cv2.Rodrigues(turn)[0] for turn in np.outer(radians, (0, 0, 1))]).reshape(-1, 3, 3)
        return type(self)(self.anchors_mm, self.axes @ turns)

    def second_look(self, answers: Floats) -> Self:
        """Views centred on the heads that `answers` describe, and turned so that those are upright."""
        aside_mm = self.to_camera(answers[:, CENTRE] * (UNIT_MM, UNIT_MM, 0))
        centred = self.upright(self.anchors_mm + aside_mm)
        right, down, _ = (self.to_camera(answers[:, UP])[:, None] @ centred.axes)[:, 0].T
        return centred.rolled(np.arctan2(right, -down))

    def __len__(self) -> int:
        return len(self.anchors_mm)

    def __getitem__(self, chosen: Mask | Integers | slice) -> Self:
        return type(self)(self.anchors_mm[chosen], self.axes[chosen])

    def to_camera(self, vectors: Floats) -> Floats:
        turned: Floats = (self.axes @ vectors[..., None])[..., 0]
        return turned

    def glimpses(self, frame_mm: Depth, camera: Intrinsics, stride: int = 1) -> Integers:
        """(n, size, size) heights above each anchor, squeezed into int8, with `HOLE` and `OUTSIDE` marked."""
        lens = (float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy))
        anchors, axes = np.ascontiguousarray(self.anchors_mm), np.ascontiguousarray(self.axes)
        sampled: Integers = _sample(frame_mm, lens, anchors, axes, OFFSETS_MM[::stride].copy())
        return sampled


@kernel(fastmath=True, error_model="numpy")
def _sample(
    frame_mm: Depth, lens: tuple[float, float, float, float], anchors_mm: Floats, axes: Floats, offsets_mm: Floats
) -> Integers:
    fx, fy, cx, cy = lens
    glimpses = np.empty((len(anchors_mm), len(offsets_mm), len(offsets_mm)), np.int8)
    size, (height_px, width_px) = len(offsets_mm), frame_mm.shape
    pixels, nearnesses, depths = np.empty(size**2, np.int32), np.empty(size**2), np.empty(size**2)
    rights, downs, flat_mm = offsets_mm[np.arange(size**2) % size], np.repeat(offsets_mm, size), frame_mm.ravel()
    # Three plain loops, of which the compiler turns the first and the last into vector instructions.
    for index in range(len(anchors_mm)):
        (ax, ay, az), glimpse = anchors_mm[index], glimpses[index].ravel()
        (rx, dx, _), (ry, dy, _), (rz, dz, _) = axes[index]
        distance = math.sqrt(ax * ax + ay * ay + az * az)
        for at in range(size**2):
            right, down = rights[at], downs[at]
            nearnesses[at] = nearness = 1 / max(az + right * rz + down * dz, 1)
            column = np.floor((ax + right * rx + down * dx) * nearness * fx + cx + 0.5)
            row = np.floor((ay + right * ry + down * dy) * nearness * fy + cy + 0.5)
            is_inside = (row >= 0) & (row < height_px) & (column >= 0) & (column < width_px)
            pixels[at] = np.int32(row * width_px + column if is_inside else -1)
        for at in range(size**2):
            depths[at] = flat_mm[pixels[at]] if pixels[at] >= 0 else -1
        for at in range(size**2):
            height = distance * (1 - depths[at] * nearnesses[at])
            squeezed = np.rint(126 * height / (abs(height) + HALF_SCALE_MM))
            glimpse[at] = np.int32(squeezed if depths[at] > 0 else HOLE if depths[at] == 0 else OUTSIDE)
    return glimpses
