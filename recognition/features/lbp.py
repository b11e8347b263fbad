"""The Local Binary Pattern of a pixel's 3x3 block."""

import numpy as np

from recognition.arrays import Floats
from recognition.features.descriptor import Codes, Descriptor
from recognition.features.kirsch import bordered
from recognition.step import Array, Transformer

# Rows and columns within the block, from east and anticlockwise, which is scikit-image's order of bits.
NEIGHBOURS = ((1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2))


def lbp(image: Array) -> Codes:
    """A bit for each neighbour that is at least as bright as the pixel, with the border replicated."""
    padded = bordered(image)
    height, width = image.shape
    codes = np.zeros(image.shape, np.uint8)
    for bit, (row, column) in enumerate(NEIGHBOURS):
        codes |= (padded[row : row + height, column : column + width] >= image) * np.uint8(1 << bit)
    return codes


class Lbp(Descriptor):
    def codes(self, image: Array) -> Codes:
        return lbp(image)


class LbpMap(Transformer):
    """Pictures to the pictures of their codes, for a filter bank to work on."""

    def transform(self, x: Array) -> Floats:
        return np.array([lbp(image) for image in x], np.float32)
