"""Dark hair can return no depth at all, which leaves of a head seen from behind only a hole above the shoulders."""

import cv2
import numpy as np

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics
from recognition.faces.candidates import NEAREST_MM

CELLS_PER_RADIAN = 150
FARTHEST_MM = 3200
RADIUS_MM = np.array([55, 150])
LEAST_RADIUS_CELLS = 3
LEAST_RIM_CELLS = 3
BEFORE_THE_RIM_MM = np.array([-30, 30, 90])
"""The back of a head is about as near as the collar."""
MAX_HOLES = 8
SHADOW_REACH_MM = 200
CASTER_DISTANCE_SHARE, CASTER_VIEW_SHARE = 0.4, 0.2
"""What casts a shadow is that much nearer than the hole, and fills that much of the view around it."""


def dark_candidates(frame_mm: Depth, camera: Intrinsics) -> Floats:
    """(n, 3) points in those holes that would be of a head's size if they were as near as their rim or strands."""
    step = max(1, round(camera.fx / CELLS_PER_RADIAN))
    cells_mm = frame_mm[::step, ::step]
    holes = cv2.medianBlur((cells_mm == 0).view(np.uint8), 5)  # Some strands of hair do return.
    inwards = cv2.distanceTransform(np.pad(holes, 1), cv2.DIST_L2, 3)[1:-1, 1:-1].copy()
    points_mm: list[Floats] = []
    for _ in range(4 * MAX_HOLES):
        _, radius, _, (column, row) = cv2.minMaxLoc(inwards)
        if radius < LEAST_RADIUS_CELLS or len(points_mm) >= MAX_HOLES * len(BEFORE_THE_RIM_MM):
            break
        around, inside = _square(row, column, 2 * radius), _square(row, column, 0.7 * radius)
        inwards[around] = 0
        nearest_mm, farthest_mm = np.clip(RADIUS_MM * camera.fx / (radius * step), NEAREST_MM, FARTHEST_MM)
        rim_mm, strands_mm = (
            some_mm[(some_mm > nearest_mm) & (some_mm < farthest_mm)]
            for some_mm in (cells_mm[around], cells_mm[inside])
        )
        depths_mm = list(np.percentile(rim_mm, 25) - BEFORE_THE_RIM_MM) if len(rim_mm) >= LEAST_RIM_CELLS else []
        depths_mm += [np.median(strands_mm)] if len(strands_mm) else []
        points_mm += [camera.unproject(step * np.array([column, row]), np.array(depth_mm)) for depth_mm in depths_mm]
    return np.reshape(points_mm, (-1, 3))


def may_be_a_shadow(frame_mm: Depth, camera: Intrinsics, centre_mm: Floats) -> bool:
    """A near thing hides a strip beside it from one lens of a stereo sensor. Far behind, that is as wide as a head."""
    column, row = camera.project(centre_mm).round().astype(int).tolist()
    around_mm = frame_mm[_square(row, column, SHADOW_REACH_MM * camera.fx / centre_mm[2])]
    is_near = (around_mm > 0) & (around_mm < CASTER_DISTANCE_SHARE * centre_mm[2])
    return bool(is_near.sum() > CASTER_VIEW_SHARE * is_near.size)


def _square(row: int, column: int, reach: float) -> tuple[slice, slice]:
    cells = round(reach)
    return np.s_[max(row - cells, 0) : row + cells + 1, max(column - cells, 0) : column + cells + 1]
