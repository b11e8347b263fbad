"""The Local Directional Position Pattern: the depth paper's equations 1 to 7."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recognition.arrays import Floats
from recognition.features.descriptor import Codes, Descriptor
from recognition.features.kirsch import bordered, responses
from recognition.jit import kernel
from recognition.step import Array

Podium = tuple[float, int, float, int]
"""The strength and half-code of the strongest response so far, then of the second strongest."""


def ldpp(image: ArrayLike) -> Codes:
    """The LDPP code of each pixel of a 2-D image, with the border replicated.

    The high four bits are the sign (1 if negative) and direction of the strongest Kirsch response, and the low four
    those of the second strongest. Directions count from east, clockwise; on a tie the lower one wins.
    """
    return _encode(bordered(image))


class Ldpp(Descriptor):
    def codes(self, image: Array) -> Codes:
        return ldpp(image)


@kernel(inline="always")
def _enter(podium: Podium, response: float, direction: int) -> Podium:
    first, first_code, second, second_code = podium
    strength, code = abs(response), direction + 8 if response < 0 else direction
    wins, places = strength > first, strength > second
    return (
        max(strength, first),
        code if wins else first_code,
        max(min(strength, first), second),
        first_code if wins else code if places else second_code,
    )


@kernel()
def _encode(padded: Floats) -> Codes:
    codes = np.empty((padded.shape[0] - 2, padded.shape[1] - 2), np.uint8)
    nobody: Any = padded.dtype.type(-1)
    for row in range(codes.shape[0]):
        above, level, below = padded[row], padded[row + 1], padded[row + 2]
        for column in range(codes.shape[1]):
            d = responses(above, level, below, column)
            podium: Podium = (nobody, 0, nobody, 0)
            for direction in range(8):
                podium = _enter(podium, d[direction], direction)
            codes[row, column] = podium[1] << 4 | podium[3]
    return codes
