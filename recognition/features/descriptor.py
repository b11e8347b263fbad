"""What the local descriptors share: a face becomes the histograms of its codes, region by region."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from recognition.arrays import Floats
from recognition.jit import kernel
from recognition.step import Array, Transformer

Codes = NDArray[np.uint8]
BINS = 256


@dataclass
class Descriptor(Transformer):
    """(frames, height, width) pictures to (frames, grid * grid * 256) histograms: the depth paper's equations 8 to 10.

    The counts are square-rooted, which gives rare and common codes the same sampling noise.
    """

    grid: Annotated[int, Field(ge=1, le=32)] = 6

    @abstractmethod
    def codes(self, image: Array) -> Codes:
        """One code a pixel."""

    def transform(self, x: Array) -> Floats:
        features = np.empty((len(x), self.grid**2 * BINS), np.float32)
        for index in range(len(x)):
            _root_histograms(self.codes(x[index]), self.grid, features[index])
        return features


@kernel()
def _root_histograms(codes: Codes, grid: int, out: Floats) -> None:
    height, width = codes.shape
    counts = np.zeros((grid, grid * BINS), np.int32)
    first_bins = (np.arange(width) * grid // width * BINS).astype(np.uint32)
    for row in range(height):
        band = counts[row * grid // height]
        for column in range(width):
            band[first_bins[column] + codes[row, column]] += 1
    flat = counts.reshape(-1)
    for index in range(len(flat)):
        out[index] = np.sqrt(np.float32(flat[index]))
