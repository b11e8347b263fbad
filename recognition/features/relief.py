from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from recognition.arrays import Floats
from recognition.step import Array, Transformer

FAR_MM = -100.0
FILLING_PX = 3.0


@dataclass
class Relief(Transformer):
    """Aligned depth faces to pictures without holes, near as bright, smoothed by a Gaussian against sensor noise.

    A margin is cut from the left and the right, where there is more hair and pillow than face. With `shape_px`,
    the face blurred that much is taken off, which leaves its folds. `zoom` enlarges it, so that each region of a
    descriptor has more codes to count. `symmetric` averages it with its mirror image: most expressions are alike on
    both sides, and noise is not.
    """

    sigma_px: PositiveFloat = 1.0
    margin_px: Annotated[int, Field(ge=0, le=24)] = 4
    shape_px: NonNegativeFloat = 0
    zoom: Annotated[int, Field(ge=1, le=4)] = 1
    symmetric: bool = False

    def transform(self, x: Array) -> Floats:
        faces_mm = x[..., self.margin_px : x.shape[-1] - self.margin_px].astype(np.float32)
        return np.array([self._picture(_filled(face)) for face in faces_mm])

    def _picture(self, face_mm: Floats) -> Floats:
        if self.symmetric:
            face_mm = (face_mm + face_mm[:, ::-1]) / 2
        picture = cv2.GaussianBlur(face_mm, (0, 0), self.sigma_px)
        if self.shape_px:
            picture = picture - cv2.GaussianBlur(face_mm, (0, 0), self.shape_px)
        return np.asarray(cv2.resize(picture, None, fx=self.zoom, fy=self.zoom, interpolation=cv2.INTER_CUBIC))


def _filled(face_mm: Floats) -> Floats:
    """A hole takes the height of what is around it. Where nothing was seen nearby, the ground is far and flat."""
    seen = np.isfinite(face_mm)
    above_ground = np.where(seen, np.maximum(face_mm - FAR_MM, 0), 0)
    total, weight = (cv2.GaussianBlur(part, (0, 0), FILLING_PX) for part in (above_ground, seen.astype(np.float32)))
    return np.asarray(np.where(seen, above_ground, total / np.maximum(weight, 1e-3)))
