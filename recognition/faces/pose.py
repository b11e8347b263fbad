"""Where a head is and which way it faces.

Face axes have their origin at the nose tip: +x to the viewer's right, +y up, +z out of the face.
"""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.jit import kernel

FRONTAL = np.diag([1.0, -1.0, -1.0])
"""The rotation of an upright face that looks along the sensor's axis, at the sensor."""

FACE_CENTRE_MM = np.array([0.0, -10.0, -35.0])
HEAD_CENTRE_MM = np.array([0.0, 25.0, -105.0])


@dataclass(frozen=True, eq=False)
class Pose:
    """A rigid motion; for a head, from face axes to camera axes."""

    rotation: Floats
    origin_mm: Floats

    def apply(self, points_mm: Floats) -> Floats:
        moved: Floats = points_mm @ self.rotation.T.astype(points_mm.dtype) + self.origin_mm.astype(points_mm.dtype)
        return moved

    def inverse(self) -> Self:
        return type(self)(self.rotation.T, -self.origin_mm @ self.rotation)

    def __matmul__(self, inner: Self) -> Self:
        return type(self)(self.rotation @ inner.rotation, self.apply(inner.origin_mm))

    @property
    def distance_mm(self) -> float:
        return float(np.linalg.norm(self.origin_mm))

    @property
    def turn_degrees(self) -> float:
        """The angle between where the face points and the line to the sensor."""
        return float(np.degrees(np.arccos(np.clip(-self.rotation[:, 2] @ self.origin_mm / self.distance_mm, -1, 1))))


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Floats:
    """Turn about +y by `yaw`, after +x by `pitch` and before +z by `roll`, all in degrees."""
    about_x, about_y, about_z = (cv2.Rodrigues(turn)[0] for turn in np.diag(np.radians([pitch, yaw, roll])))
    return np.asarray(about_z @ about_y @ about_x, dtype=float)


def looking_along(rays: Floats) -> Floats:
    """(..., 3, 3) upright axes, as columns, of a camera turned to look along each of the (..., 3) rays."""
    axes: Floats = _axes_along(np.array(rays, float).reshape(-1, 3))
    return axes.reshape(*rays.shape, 3)


@kernel(error_model="numpy")
def _axes_along(rays: Floats) -> Floats:
    axes = np.empty((len(rays), 9))
    for index, (x, y, z) in enumerate(rays):
        length = math.sqrt(x * x + y * y + z * z)
        x, y, z = x / length, y / length, z / length
        level = math.hypot(x, z)
        axes[index] = z / level, -x * y / level, x, 0.0, level, y, -x / level, -y * z / level, z
    return axes
