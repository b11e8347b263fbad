"""The Local Directional Pattern, which LDPP refines."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from recognition.arrays import Floats
from recognition.features.descriptor import Codes, Descriptor
from recognition.features.kirsch import bordered, responses
from recognition.jit import kernel
from recognition.step import Array


@dataclass
class Ldp(Descriptor):
    """Bit i is set if direction i is among the `k` strongest Kirsch responses. On a tie the lower direction wins."""

    k: Annotated[int, Field(ge=1, le=7)] = 2

    def codes(self, image: Array) -> Codes:
        return _encode(bordered(image), self.k)


@kernel()
def _encode(padded: Floats, k: int) -> Codes:
    codes = np.empty((padded.shape[0] - 2, padded.shape[1] - 2), np.uint8)
    for row in range(codes.shape[0]):
        above, level, below = padded[row], padded[row + 1], padded[row + 2]
        for column in range(codes.shape[1]):
            d = responses(above, level, below, column)
            code = 0
            for direction in range(8):
                strength, ahead = abs(d[direction]), 0
                for rival in range(8):
                    ahead += abs(d[rival]) >= strength if rival < direction else abs(d[rival]) > strength
                code |= (ahead < k) << direction
            codes[row, column] = code
    return codes
