"""How a sensor's pixels map to millimetres. Camera axes: +x right, +y down, +z away from the sensor."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recognition.arrays import Floats
from recognition.errors import InputError

MIN_FOCAL_PX, MAX_FOCAL_PX = 50, 10_000
MAX_CENTRE_PX = 10_000
MAX_SIDE_PX = 2048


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

    def checked(self) -> Self:
        """For a calibration that a device or a recording states."""
        has_focus = all(MIN_FOCAL_PX <= focal_px <= MAX_FOCAL_PX for focal_px in (self.fx, self.fy))
        if not (has_focus and all(abs(centre_px) <= MAX_CENTRE_PX for centre_px in (self.cx, self.cy))):
            raise InputError(f"its calibration is not a real camera's: {self}.")
        return self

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


class UnknownCameraError(InputError):
    """Neither the frames nor the user say which camera it is. A wrong guess would bend every face."""


# Nominal focal lengths in pixels, by frame width and height. One unit differs from the next by a few percent.
# A size that is not listed is taken for a crop of the first, if it fits inside that.
# Paired rooms name these, so a focal length that was released must not change.
_AZURE = {(640, 576): 504.0, (320, 288): 252.0, (1024, 1024): 504.0, (512, 512): 252.0}
_WIDE_D400 = {(848, 480): 425.0, (1280, 720): 640.0, (640, 480): 385.0, (640, 360): 320.0}
_WIDE_D400 |= {(480, 270): 240.0, (424, 240): 212.5}
_D415 = {(1280, 720): 940.0, (848, 480): 625.0, (640, 480): 625.0, (640, 360): 470.0}
_D415 |= {(480, 270): 352.5, (424, 240): 312.5}
_GEMINI = {(1280, 800): 630.0, (1280, 720): 630.0, (848, 480): 417.0, (640, 480): 378.0, (640, 400): 315.0}
_GEMINI |= {(640, 360): 315.0, (480, 270): 236.0, (424, 240): 208.5}
SENSORS: dict[str, dict[tuple[int, int], float]] = {
    "kinect1": {(640, 480): 525.0, (320, 240): 262.5},  # Registered to its colour picture.
    "kinect1-raw": {(640, 480): 571.0, (320, 240): 285.5},
    "kinect2": {(512, 424): 365.0},
    "azure-kinect": _AZURE,
    "femto-bolt": _AZURE,
    "d405": _WIDE_D400,
    "d415": _D415,
    "d435": _WIDE_D400,
    "d455": _WIDE_D400,
    "gemini-335": _GEMINI,
}
# Every sensor with frames of one of these sizes has the same focal length.
TELLING_SIZES = {(512, 424): "kinect2", (640, 576): "azure-kinect"}


def check_size(width: int, height: int) -> None:
    if not 0 < min(width, height) <= max(width, height) <= MAX_SIDE_PX:
        raise InputError(f"it is {width}x{height}, and the limit is {MAX_SIDE_PX} pixels a side.")


def check_camera_options(sensor: str | None, focal_px: float | None) -> None:
    if sensor is not None and focal_px is not None:
        raise InputError("Give --sensor or --focal-px, not both.")
    if sensor is not None and sensor.lower() not in SENSORS:
        raise InputError(f"The sensor '{sensor}' is unknown. Choose from {', '.join(SENSORS)}, or give --focal-px.")
    if focal_px is not None and not MIN_FOCAL_PX <= focal_px <= MAX_FOCAL_PX:
        raise InputError(f"--focal-px is in pixels, from {MIN_FOCAL_PX} to {MAX_FOCAL_PX}, and not {focal_px:g}.")


def intrinsics_for(shape: tuple[int, ...], sensor: str | None = None, focal_px: float | None = None) -> Intrinsics:
    """The camera of frames that do not carry one. With neither option, the frames' size has to tell the sensor."""
    check_camera_options(sensor, focal_px)
    return Intrinsics.centred(focal_px or _nominal_focal_px(shape[-1], shape[-2], sensor), shape)


def _nominal_focal_px(width: int, height: int, sensor: str | None) -> float:
    size = max(width, height), min(width, height)  # Frames from a sensor on its side are turned upright.
    sensor = sensor or TELLING_SIZES.get(size)
    if sensor is None:
        fitting = [name for name, modes in SENSORS.items() if size in modes] or list(SENSORS)
        kinects = " A kinect1 is registered to colour, and a kinect1-raw is not." if "kinect1" in fitting else ""
        raise UnknownCameraError(
            f"A {width}x{height} frame does not tell its sensor. Give --sensor ({', '.join(fitting)}) or --focal-px."
            + kinects
        )
    modes = SENSORS[sensor.lower()]
    if size in modes:
        return modes[size]
    (full_width, full_height), focal_px = next(iter(modes.items()))
    if size[0] > full_width or size[1] > full_height:
        raise InputError(
            f"A {width}x{height} frame is no mode of the {sensor}, and too large for a crop of its "
            f"{full_width}x{full_height}. If it was resized or registered to a colour picture, give --focal-px."
        )
    return focal_px
