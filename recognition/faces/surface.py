"""The measured surface of a head, as a grid of points about as fine as an aligned face."""

import numpy as np

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics
from recognition.faces.pose import FACE_CENTRE_MM, Pose
from recognition.jit import kernel

REACH_MM = 105
COARSEST_BLOCK_MM = 3.2
SAME_SURFACE_MM = 20
NO_DEPTH = 1 << 16


def surface_around(frames_mm: Depth, camera: Intrinsics, pose: Pose) -> Floats:
    """The mean of a few frames as (rows, columns, 3) points in camera axes, NaN in holes."""
    middle_mm = pose.apply(FACE_CENTRE_MM)
    pixel_mm = max(middle_mm[2], REACH_MM) / camera.fx
    middle_px, reach_px, step = camera.project(middle_mm), REACH_MM / pixel_mm, step_for(pixel_mm)
    left, top = (max(0, int(value - reach_px)) for value in middle_px)
    right, bottom = (max(0, int(value + reach_px)) for value in middle_px)
    lens = camera.cropped(left, top).shrunk(step)
    points: Floats = _points(shrink(frames_mm[:, top:bottom, left:right], step), lens.fx, lens.fy, lens.cx, lens.cy)
    return points


def step_for(pixel_mm: float) -> int:
    """How many pixels to average each way. Detail finer than an aligned face is of no use, and less noise is."""
    return max(1, int(COARSEST_BLOCK_MM / pixel_mm))


def shrink(frames_mm: Depth, step: int) -> Floats:
    """The mean of each `step` by `step` block through all frames, or NaN where it is empty or straddles an edge."""
    means: Floats = _block_means(np.array(frames_mm, order="C"), step)
    return means


@kernel()
def _block_means(frames_mm: Depth, step: int) -> Floats:
    frames, height, width = frames_mm.shape
    means = np.empty((height // step, width // step), np.float32)
    totals, counts = np.empty(width, np.int32), np.empty(width, np.int32)
    nearest, farthest = np.empty(width, np.int32), np.empty(width, np.int32)
    for row in range(means.shape[0]):
        # Whole rows at a time, which the compiler turns into vector instructions.
        totals[:], counts[:], nearest[:], farthest[:] = 0, 0, NO_DEPTH, 0
        for frame in range(frames):
            for y in range(row * step, (row + 1) * step):
                line = frames_mm[frame, y]
                for x in range(width):
                    depth = np.int32(line[x])
                    totals[x] += depth
                    counts[x] += depth > 0
                    nearest[x] = min(nearest[x], depth if depth else NO_DEPTH)
                    farthest[x] = max(farthest[x], depth)
        for column in range(means.shape[1]):
            total, count, low, high = 0, 0, NO_DEPTH, 0
            for x in range(column * step, (column + 1) * step):
                total, count = total + totals[x], count + counts[x]
                low, high = min(low, nearest[x]), max(high, farthest[x])
            means[row, column] = total / count if count and high - low < SAME_SURFACE_MM else np.nan
    return means


@kernel(error_model="numpy")
def _points(depth_mm: Floats, fx: float, fy: float, cx: float, cy: float) -> Floats:
    points = np.empty((*depth_mm.shape, 3), np.float32)
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            z = depth_mm[row, column]
            points[row, column, 0] = (column - cx) / fx * z
            points[row, column, 1] = (row - cy) / fy * z
            points[row, column, 2] = z
    return points
