"""Places in a depth frame where something of about a head's size stands out from what is around it."""

import math

import numpy as np

from recognition.arrays import Depth, Floats, Mask
from recognition.camera import Intrinsics
from recognition.jit import kernel

CELLS_PER_RADIAN = 75
NEAREST_MM, FARTHEST_MM = 300, 4500
CORE_MM, SURROUND_MM = 50, 150
SPOKES = 12
MIN_PROMINENCE_MM = 16
NOISE_SHARE = 0.01
"""Of the distance. Noise alone makes a far wall stand out by as much, in hundreds of places."""
APART_MM = 100
MAX_CANDIDATES = 192


def is_out_of_range(frame_mm: Depth) -> bool:
    """Whether most of what was measured is too near or too far to be searched, as when the unit is wrong."""
    measured_mm = frame_mm[frame_mm > 0]
    return bool(measured_mm.size and not NEAREST_MM < np.median(measured_mm) < FARTHEST_MM)


class Outline:
    """A frame at a few thousand cells, which is enough to tell where to look."""

    def __init__(self, frame_mm: Depth, intrinsics: Intrinsics) -> None:
        step = max(1, round(intrinsics.fx / CELLS_PER_RADIAN))
        self.camera = intrinsics.shrunk(step)
        self.cells_mm: Floats = _sample(frame_mm, step)

    def candidates(self, within: Mask | None = None) -> Floats:
        """(n, 3) points on the surface, the most prominent first."""
        within = np.ones(self.cells_mm.shape, bool) if within is None else within
        lens = self.camera
        prominence = _prominence(self.cells_mm, within, lens.fx, lens.fy)
        points_mm: Floats = _peaks(self.cells_mm, prominence, lens.fx, lens.fy, lens.cx, lens.cy)
        return points_mm

    def catch_up_with(self, later: "Outline") -> Mask:
        """Take over, and return, the cells where something has come or gone. Lone cells flicker, and do not count."""
        changed: Mask = _changes(later.cells_mm, self.cells_mm)
        self.cells_mm[changed] = later.cells_mm[changed]
        return changed

    def has_surface_before(self, centre_mm: Floats) -> bool:
        """Whether a head with this centre can still be there."""
        column, row = (max(1, round(value)) for value in self.camera.project(centre_mm).tolist())
        before_mm = centre_mm[2] - self.cells_mm[row - 1 : row + 2, column - 1 : column + 2]
        return bool(((before_mm > 0) & (before_mm < 2 * APART_MM)).any())


@kernel()
def _sample(frame_mm: Depth, step: int) -> Floats:
    """The middle pixel of each cell or, where that is a hole, the first on its diagonal that is not."""
    cells = np.zeros((frame_mm.shape[0] // step, frame_mm.shape[1] // step), np.float32)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            depth = frame_mm[row * step + step // 2, column * step + step // 2]
            tried = 1
            while depth == 0 and tried < step:
                offset = (step // 2 + tried) % step
                depth, tried = frame_mm[row * step + offset, column * step + offset], tried + 1
            cells[row, column] = depth
    return cells


@kernel()
def _changes(cells_mm: Floats, earlier_mm: Floats) -> Mask:
    differs = np.abs(cells_mm - earlier_mm) > 40 + 0.03 * cells_mm
    changed = np.zeros(cells_mm.shape, np.bool_)
    for row in range(1, cells_mm.shape[0]):
        for column in range(1, cells_mm.shape[1]):
            if differs[row, column] and differs[row - 1 : row + 1, column - 1 : column + 1].all():
                changed[max(row - 3, 0) : row + 3, max(column - 3, 0) : column + 3] = True
    return changed


@kernel(fastmath=True)
def _prominence(cells_mm: Floats, within: Mask, fx: float, fy: float) -> Floats:
    """How far the surround lies behind each cell, where the core is one surface. A plane scores 0 at any slant."""
    height, width = cells_mm.shape
    angles = np.arange(SPOKES) * 2 * math.pi / SPOKES
    across, down = fx * np.cos(angles), fy * np.sin(angles)
    prominence = np.zeros((height, width), np.float32)
    for row in range(height):
        for column in range(width):
            depth = cells_mm[row, column]
            if not (within[row, column] and NEAREST_MM < depth < FARTHEST_MM):
                continue
            core, surround = CORE_MM / depth, SURROUND_MM / depth
            filled = behind = 0.0
            for spoke in range(SPOKES):
                y, x = (
                    math.floor(row + down[spoke] * surround + 0.5),
                    math.floor(column + across[spoke] * surround + 0.5),
                )
                other = cells_mm[y, x] if 0 <= y < height and 0 <= x < width else 0
                behind += min(max(other - depth, -100), 120) if other else 70
            least = max(MIN_PROMINENCE_MM, NOISE_SHARE * depth)
            if behind < least * SPOKES:
                continue
            for spoke in range(SPOKES):
                y, x = math.floor(row + down[spoke] * core + 0.5), math.floor(column + across[spoke] * core + 0.5)
                other = cells_mm[y, x] if 0 <= y < height and 0 <= x < width else 0
                filled += abs(other - depth) < 80 if other else 0.4
            score = behind / SPOKES * (filled / SPOKES) ** 2
            if filled > SPOKES * 0.55 and score > least:
                prominence[row, column] = score
    return prominence


@kernel()
def _peaks(cells_mm: Floats, prominence: Floats, fx: float, fy: float, cx: float, cy: float) -> Floats:
    """The prominent cells as points, in order, less each that is close to one already taken."""
    scores = prominence.ravel()
    prominent = np.flatnonzero(scores)
    kept = np.empty((MAX_CANDIDATES, 3))
    count = 0
    for cell in prominent[np.argsort(-scores[prominent], kind="mergesort")]:
        row, column = divmod(cell, cells_mm.shape[1])
        z = np.float64(cells_mm[row, column])
        x, y = (column - cx) / fx * z, (row - cy) / fy * z
        for other in range(count):
            if (kept[other, 0] - x) ** 2 + (kept[other, 1] - y) ** 2 + (kept[other, 2] - z) ** 2 < APART_MM**2:
                break
        else:
            kept[count] = x, y, z
            count += 1
            if count == MAX_CANDIDATES:
                break
    return kept[:count]
