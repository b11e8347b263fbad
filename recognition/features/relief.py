from dataclasses import dataclass

import cv2
import numpy as np
from pydantic import PositiveFloat

from recognition.arrays import Floats
from recognition.step import Array, Transformer

FAR_MM = -100.0
FILLING_PX = 3.0


@dataclass
class Relief(Transformer):
    """Aligned depth faces to pictures without holes, near as bright, smoothed by a Gaussian against sensor noise."""

    sigma_px: PositiveFloat = 1.0

    def transform(self, x: Array) -> Floats:
        return np.array([cv2.GaussianBlur(_filled(face), (0, 0), self.sigma_px) for face in x.astype(np.float32)])


def _filled(face_mm: Floats) -> Floats:
    """A hole takes the height of what is around it. Where nothing was seen nearby, the ground is far and flat."""
    seen = np.isfinite(face_mm)
    above_ground = np.where(seen, np.maximum(face_mm - FAR_MM, 0), 0)
    total, weight = (cv2.GaussianBlur(part, (0, 0), FILLING_PX) for part in (above_ground, seen.astype(np.float32)))
    return np.asarray(np.where(seen, above_ground, total / np.maximum(weight, 1e-3)))
