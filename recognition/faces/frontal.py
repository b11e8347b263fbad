"""The aligned face: heights towards the viewer on a fixed grid in face axes, NaN where nothing was seen."""

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.faces.pose import Pose
from recognition.faces.raster import rasterise
from recognition.jit import kernel

SIZE = 64
PITCH_MM = 2.5
LEFT_MM, TOP_MM = -78.75, 75.0
X_MM, Y_MM = np.meshgrid(LEFT_MM + PITCH_MM * np.arange(SIZE), TOP_MM - PITCH_MM * np.arange(SIZE))
DEEPEST_MM, HIGHEST_MM = -95, 70
LONGEST_EDGE_MM = 16


def frontal_view(surface_mm: Floats, pose: Pose) -> Floats:
    """The (64, 64) aligned face of a (rows, columns, 3) surface on which the head has `pose`."""
    points = _on_grid(surface_mm, pose.rotation, pose.origin_mm)
    heights_mm, owners = rasterise(points, _skin(points, *surface_mm.shape[:2]), SIZE, SIZE)
    return np.where(owners >= 0, heights_mm, np.float32(np.nan))


def as_surface(face_mm: Floats) -> Floats:
    """An aligned face as (64, 64, 3) points in face axes."""
    return np.stack([X_MM, Y_MM, face_mm], axis=-1).astype(np.float32)


def mean_face(faces_mm: Floats) -> Floats:
    """The mean of (n, 64, 64) faces, each pixel over those that show it."""
    shown = np.isfinite(faces_mm).sum(axis=0)
    return np.asarray(np.nansum(faces_mm, axis=0) / np.where(shown, shown, np.nan), np.float32)


@kernel()
def _on_grid(surface_mm: Floats, rotation: Floats, origin_mm: Floats) -> Floats:
    flat = surface_mm.reshape(-1, 3)
    points = np.empty_like(flat)
    for index in range(len(flat)):
        x, y, z = to_face_axes(flat[index, 0], flat[index, 1], flat[index, 2], rotation, origin_mm)
        points[index, 0] = (x - LEFT_MM) / PITCH_MM
        points[index, 1] = (TOP_MM - y) / PITCH_MM
        points[index, 2] = z if DEEPEST_MM < z < HIGHEST_MM else np.nan
    return points


@kernel(inline="always")
def to_face_axes(x: float, y: float, z: float, rotation: Floats, origin_mm: Floats) -> tuple[float, float, float]:
    x, y, z = x - origin_mm[0], y - origin_mm[1], z - origin_mm[2]
    return (
        x * rotation[0, 0] + y * rotation[1, 0] + z * rotation[2, 0],
        x * rotation[0, 1] + y * rotation[1, 1] + z * rotation[2, 1],
        x * rotation[0, 2] + y * rotation[1, 2] + z * rotation[2, 2],
    )


@kernel()
def _skin(points: Floats, rows: int, columns: int) -> Integers:
    """Two triangles for each cell of the surface that may cover a pixel.

    Those that bridge a step in depth are left out: they would invent skin behind the nose.
    """
    triangles = np.empty((2 * rows * columns, 3), np.int32)
    count = 0
    for row in range(rows - 1):
        for a in range(row * columns, (row + 1) * columns - 1):
            b, c, d = a + 1, a + columns, a + columns + 1
            if _are_joined(points, b, c):
                triangles[count] = a, b, c
                count += _are_joined(points, a, b) & _are_joined(points, a, c) & _spans_a_pixel(points, a, b, c)
                triangles[count] = b, d, c
                count += _are_joined(points, d, b) & _are_joined(points, d, c) & _spans_a_pixel(points, b, d, c)
    return triangles[:count]


@kernel(inline="always")
def _are_joined(points: Floats, a: int, b: int) -> bool:
    across: float = (points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2
    deep: float = (points[a, 2] - points[b, 2]) ** 2
    return across * PITCH_MM**2 + deep < LONGEST_EDGE_MM**2


@kernel(inline="always")
def _spans_a_pixel(points: Floats, a: int, b: int, c: int) -> bool:
    spans = True
    for axis in range(2):
        corners = points[a, axis], points[b, axis], points[c, axis]
        spans &= max(np.ceil(min(corners)), 0) <= min(max(corners), SIZE - 1)
    return spans
