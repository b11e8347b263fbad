import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recognition.arrays import Depth
from recognition.errors import InputError

# No sensor sees as far as 50 m or as near as 50 mm, so the values themselves tell metres from millimetres.
_METRES_BELOW = 50


def to_millimetres(frame: NDArray[Any], depth_scale_mm: float | None = None) -> Depth:
    """`depth_scale_mm` is the length of one unit. Without it, integers are millimetres, and floats either that or
    metres. Whatever is no distance (NaN, infinite, negative, beyond 65 m) becomes a hole.
    """
    if depth_scale_mm is not None and not 0 < depth_scale_mm < math.inf:
        raise InputError(f"the depth scale is the millimetres in one unit, so it cannot be {depth_scale_mm:g}.")
    if frame.dtype == np.uint16 and depth_scale_mm in (None, 1):
        return frame
    with np.errstate(over="ignore", invalid="ignore"):
        depth_mm = np.rint(frame.astype(np.float64) * (depth_scale_mm or _likely_scale_mm(frame)))
    return np.where((depth_mm > 0) & (depth_mm <= np.iinfo(np.uint16).max), depth_mm, 0).astype(np.uint16)


def _likely_scale_mm(frame: NDArray[Any]) -> float:
    measured = frame[np.isfinite(frame) & (frame > 0)]
    return 1000 if frame.dtype.kind == "f" and measured.size and np.median(measured) < _METRES_BELOW else 1
