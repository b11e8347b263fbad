"""How a sensor's pixels map to millimetres. Camera axes: +x right, +y down, +z away from the sensor."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recognition.arrays import Floats
from recognition.errors import InputError


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels. Pixel centres lie on whole numbers."""

    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def centred(cls, focal_px: float, shape: tuple[int, ...]) -> Self:
        height, width = shape[-2:]
        return cls(focal_px, focal_px, (width - 1) / 2, (height - 1) / 2)

    def cropped(self, left: int, top: int) -> Self:
        return replace(self, cx=self.cx - left, cy=self.cy - top)

    def shrunk(self, step: int) -> Self:
        """The camera of a picture in which each `step` by `step` block has become one pixel."""
        middle = (step - 1) / 2
        return type(self)(self.fx / step, self.fy / step, (self.cx - middle) / step, (self.cy - middle) / step)

    def project(self, points_mm: Floats) -> Floats:
        """(..., 3) points to (..., 2) columns and rows."""
        pixels: Floats = points_mm[..., :2] / points_mm[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels

    def unproject(self, pixels: Floats, depth_mm: Floats) -> Floats:
        """(..., 2) columns and rows, and (...) depths, to (..., 3) points."""
        z = np.asarray(depth_mm)[..., None]
        return np.concatenate([(pixels - (self.cx, self.cy)) / (self.fx, self.fy) * z, z], axis=-1)


# Nominal focal lengths by frame height. A size that is not listed is taken for a crop of the first.
SENSORS: dict[str, dict[int, float]] = {
    "kinect1": {480: 525.0, 240: 262.5},
    "kinect2": {424: 365.0},
    "azure-kinect": {576: 504.0, 288: 252.0, 1024: 504.0, 512: 252.0},
    "d415": {720: 940.0, 480: 627.0, 360: 470.0, 240: 313.0},
    "d435": {480: 425.0, 720: 640.0, 360: 320.0, 240: 212.0},
}


def intrinsics_for(shape: tuple[int, ...], sensor: str | None = None, focal_px: float | None = None) -> Intrinsics:
    """The camera of frames that come from files, which do not carry one."""
    raise InputError
