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
    glimpses = np.full((len(anchors_mm), len(offsets_mm), len(offsets_mm)), OUTSIDE, np.int8)
    for index in range(len(anchors_mm)):
        (ax, ay, az), view = anchors_mm[index], axes[index]
        distance = math.sqrt(ax * ax + ay * ay + az * az)
        for i, down in enumerate(offsets_mm):
            for j, right in enumerate(offsets_mm):
                nearness = 1 / max(az + right * view[2, 0] + down * view[2, 1], 1)
                column = math.floor((ax + right * view[0, 0] + down * view[0, 1]) * nearness * fx + cx + 0.5)
                row = math.floor((ay + right * view[1, 0] + down * view[1, 1]) * nearness * fy + cy + 0.5)
                if 0 <= row < frame_mm.shape[0] and 0 <= column < frame_mm.shape[1]:
                    depth = frame_mm[row, column]
                    height = distance * (1 - depth * nearness)
                    glimpses[index, i, j] = round(126 * height / (abs(height) + HALF_SCALE_MM)) if depth else HOLE
    return glimpses
