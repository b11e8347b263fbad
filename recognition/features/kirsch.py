"""The eight Kirsch edge responses (the depth paper's figure 4), which LDP and LDPP both rank."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from recognition.arrays import Floats
from recognition.errors import InputError
from recognition.jit import kernel

Responses = tuple[float, float, float, float, float, float, float, float]


def bordered(image: ArrayLike) -> Floats:
    """The image with its border replicated, in the narrowest float that holds its values exactly."""
    pixels = np.asarray(image)
    if pixels.ndim != 2 or pixels.size == 0 or pixels.dtype.kind not in "buif":
        raise InputError(f"An image must be a 2-D array of real numbers, not {pixels.dtype} of shape {pixels.shape}.")
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise InputError("The image holds NaN or infinity. Fill its holes first.")
    exact: DTypeLike = np.float32 if np.can_cast(pixels.dtype, np.float32) else np.float64
    # By hand, because np.pad takes longer than coding a whole face.
    padded: Floats = np.empty((pixels.shape[0] + 2, pixels.shape[1] + 2), exact)
    padded[1:-1, 1:-1] = pixels
    padded[0], padded[-1] = padded[1], padded[-2]
    padded[:, 0], padded[:, -1] = padded[:, 1], padded[:, -2]
    return padded


@kernel(inline="always")
def responses(above: Floats, level: Floats, below: Floats, left: int) -> Responses:
    """D0..D7 = E, SE, S, SW, W, NW, N, NE, of the 3x3 block that starts at column `left` of three rows."""
    # The masks sum to zero, so taking the centre off changes nothing but makes flat ground exactly zero.
    centre = level[left + 1]
    nw, n, ne = above[left] - centre, above[left + 1] - centre, above[left + 2] - centre
    w, e = level[left] - centre, level[left + 2] - centre
    sw, s, se = below[left] - centre, below[left + 1] - centre, below[left + 2] - centre
    # 5 times three neighbours less 3 times the other five is 8 times the three less 3 times all.
    eight, whole = np.float32(8), np.float32(3) * (e + se + s + sw + w + nw + n + ne)
    return (
        eight * (ne + e + se) - whole,
        eight * (e + se + s) - whole,
        eight * (se + s + sw) - whole,
        eight * (s + sw + w) - whole,
        eight * (sw + w + nw) - whole,
        eight * (w + nw + n) - whole,
        eight * (nw + n + ne) - whole,
        eight * (n + ne + e) - whole,
    )
