"""Colour faces, (frames, height, width, 3) RGB bytes, to the 2-D pictures that the other steps work on."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.step import Array, Transformer

Space = Literal["rgb", "ycbcr", "lab", "luv"]
CONVERSIONS = {"ycbcr": cv2.COLOR_RGB2YCrCb, "lab": cv2.COLOR_RGB2Lab, "luv": cv2.COLOR_RGB2Luv}


class Grey(Transformer):
    """Luma, with each face brought to zero mean and unit contrast."""

    def transform(self, x: Array) -> Floats:
        grey = np.array([cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) for face in x.astype(np.float32)])
        grey -= grey.mean(axis=(1, 2), keepdims=True)
        return np.asarray(grey / np.maximum(grey.std(axis=(1, 2), keepdims=True), 1))


@dataclass
class Unfold(Transformer):
    """Divides each channel by the sum of the three (equation 1), converts, and lays the channels side by side."""

    space: Space = "rgb"
    normalise: bool = True

    def transform(self, x: Array) -> Floats:
        # One level more in each channel makes black a grey, where it would be 0 / 0.
        faces = x.astype(np.float32) + 1
        faces /= faces.sum(axis=-1, keepdims=True) if self.normalise else 256
        if self.space in CONVERSIONS:
            faces = np.array([cv2.cvtColor(face, CONVERSIONS[self.space]) for face in faces])
        channels = (0, 2, 1) if self.space == "ycbcr" else (0, 1, 2)  # OpenCV puts Cr before Cb.
        return np.concatenate([faces[..., channel] for channel in channels], axis=-1)
