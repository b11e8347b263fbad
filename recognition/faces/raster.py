"""A z-buffer rasteriser, which both turns a face to the front and draws simulated scenes."""

import math

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.jit import kernel


@kernel(error_model="numpy")
def rasterise(points: Floats, triangles: Integers, height: int, width: int) -> tuple[Floats, Integers]:
    """Draw (n, 3) `triangles` over (m, 3) `points` of column, row and nearness. The nearest surface wins.

    Returns each pixel's nearness and triangle, or -inf and -1. Triangles with a NaN nearness are left out.
    """
    nearest = np.full((height, width), -np.inf, np.float32)
    owners = np.full((height, width), -1, np.int32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay, az = points[a, 0], points[a, 1], points[a, 2]
        bx, by, bz = points[b, 0], points[b, 1], points[b, 2]
        cx, cy, cz = points[c, 0], points[c, 1], points[c, 2]
        if math.isnan(az + bz + cz):
            continue
        left, right = max(math.ceil(min(ax, bx, cx)), 0), min(math.floor(max(ax, bx, cx)), width - 1)
        top, bottom = max(math.ceil(min(ay, by, cy)), 0), min(math.floor(max(ay, by, cy)), height - 1)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if left > right or top > bottom or area == 0:
            continue
        scale = 1 / area
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                to_b = ((column - ax) * (cy - ay) - (cx - ax) * (row - ay)) * scale
                to_c = ((bx - ax) * (row - ay) - (column - ax) * (by - ay)) * scale
                # The slack closes the cracks that rounding would open between neighbours.
                if min(to_b, to_c, 1 - to_b - to_c) >= -1e-4:
                    nearness = az + to_b * (bz - az) + to_c * (cz - az)
                    if nearness > nearest[row, column]:
                        nearest[row, column] = nearness
                        owners[row, column] = index
    return nearest, owners
