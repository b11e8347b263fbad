"""The colour paper's bank of log-Gabor filters: its equations 3 and 4."""

from dataclasses import dataclass

import cv2
import numpy as np
from pydantic import PositiveFloat, PositiveInt

from recognition.arrays import Floats
from recognition.step import Array, Transformer

FULL_WIDTH_IN_SIGMAS = 2 * np.sqrt(2 * np.log(2))
OCTAVES_WIDE = 1.0
RADIANS_WIDE = np.pi / 4


@dataclass
class LogGabor(Transformer):
    """(frames, height, width) pictures to the magnitudes of each filter's response, averaged over `pool` pixels a side.

    Each filter is one octave and pi/4 wide at half its height. Wavelengths grow from `shortest_px` by `spacing`.
    """

    scales: PositiveInt = 6
    orientations: PositiveInt = 4
    shortest_px: PositiveFloat = 3.0
    spacing: PositiveFloat = 1.6
    pool: PositiveInt = 4

    def filters(self, height: int, width: int) -> Floats:
        """(scales * orientations, height, width) transfer functions, in the FFT's order of frequencies."""
        down, across = np.meshgrid(np.fft.fftfreq(height), np.fft.fftfreq(width), indexing="ij")
        wavelengths_px = self.shortest_px * self.spacing ** np.arange(self.scales)
        with np.errstate(divide="ignore"):
            octaves_off = np.log2(np.hypot(down, across) * wavelengths_px[:, None, None, None])
        directions = np.arange(self.orientations) * np.pi / self.orientations
        radians_off = np.angle((across + 1j * down) * np.exp(-1j * directions[:, None, None]))
        widths_off_squared = (octaves_off / OCTAVES_WIDE) ** 2 + (radians_off / RADIANS_WIDE) ** 2
        bank: Floats = np.exp(-widths_off_squared * FULL_WIDTH_IN_SIGMAS**2 / 2)
        return bank.reshape(-1, height, width).astype(np.float32)

    def transform(self, x: Array) -> Floats:
        _, height, width = x.shape
        bank = self.filters(height, width)
        pooled = (max(width // self.pool, 1), max(height // self.pool, 1))

        def magnitudes(picture: Floats) -> list[Array]:
            responses = np.fft.ifft2(np.fft.fft2(picture) * bank)
            return [cv2.resize(response, pooled, interpolation=cv2.INTER_AREA) for response in np.abs(responses)]

        return np.array([np.ravel(magnitudes(picture)) for picture in x.astype(np.float32)])
