"""The measured surface of a head, as a grid of points about as fine as an aligned face."""

import numpy as np
from numba import njit

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics
from recognition.faces.pose import Pose

MIDDLE_OF_FACE_MM = np.array([0.0, -10, -30])
REACH_MM = 105
COARSEST_BLOCK_MM = 3.2
SAME_SURFACE_MM = 20


def surface_around(frame_mm: Depth, camera: Intrinsics, pose: Pose) -> Floats:
    """(rows, columns, 3) points in camera axes, NaN in holes."""
    middle_mm = pose.apply(MIDDLE_OF_FACE_MM)
    pixel_mm = max(middle_mm[2], REACH_MM) / camera.fx
    middle_px, reach_px, step = camera.project(middle_mm), REACH_MM / pixel_mm, step_for(pixel_mm)
    left, top = (max(0, int(value - reach_px)) for value in middle_px)
    right, bottom = (max(0, int(value + reach_px)) for value in middle_px)
    lens = camera.cropped(left, top).shrunk(step)
    points: Floats = _points(shrink(frame_mm[top:bottom, left:right], step), lens.fx, lens.fy, lens.cx, lens.cy)
    return points


def step_for(pixel_mm: float) -> int:
    """How many pixels to average each way. Detail finer than an aligned face is of no use, and less noise is."""
    return max(1, int(COARSEST_BLOCK_MM / pixel_mm))


def shrink(frame_mm: Depth, step: int) -> Floats:
    """The mean of each `step` by `step` block, or NaN where it is empty or straddles an edge."""
    means: Floats = _block_means(np.array(frame_mm, order="C"), step)
    return means


@njit(cache=True, nogil=True)
def _block_means(frame_mm: Depth, step: int) -> Floats:
    means = np.empty((frame_mm.shape[0] // step, frame_mm.shape[1] // step), np.float32)
    for row in range(means.shape[0]):
        for column in range(means.shape[1]):
            total, count, nearest, farthest = 0.0, 0, np.inf, 0.0
            for y in range(row * step, (row + 1) * step):
                for x in range(column * step, (column + 1) * step):
                    depth = frame_mm[y, x]
                    if depth:
                        total, count = total + depth, count + 1
                        nearest, farthest = min(nearest, depth), max(farthest, depth)
            means[row, column] = total / count if count and farthest - nearest < SAME_SURFACE_MM else np.nan
    return means


@njit(cache=True, nogil=True, error_model="numpy")
def _points(depth_mm: Floats, fx: float, fy: float, cx: float, cy: float) -> Floats:
    points = np.empty((*depth_mm.shape, 3), np.float32)
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            z = depth_mm[row, column]
            points[row, column, 0] = (column - cx) / fx * z
            points[row, column, 1] = (row - cy) / fy * z
            points[row, column, 2] = z
    return points
