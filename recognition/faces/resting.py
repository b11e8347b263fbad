"""A person's face at rest, which their expressions are read against."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recognition.arrays import Floats
from recognition.errors import InputError
from recognition.faces.alignment import Target
from recognition.faces.frontal import SIZE, as_surface, frontal_view, mean_face
from recognition.faces.pose import Pose

HEADER = b"MIENREST"
FORMAT_VERSION = 1
STEPS_PER_MM = 100
UNSEEN = np.iinfo(np.int16).min
AGREES_WITHIN_MM = 3


@dataclass(frozen=True, eq=False)
class RestingFace:
    """An aligned face in millimetres. It owes nothing to a sensor or a model, and so outlives both."""

    face_mm: Floats

    @cached_property
    def target(self) -> Target:
        return Target(self.face_mm)

    @classmethod
    def merge(cls, samples: Sequence[Self]) -> Self:
        """One face from several. Where a few differ from the rest, as in a passing smile, they are left out."""
        if len(samples) == 1:
            return samples[0]
        common, unmoved = Target(_consensus([sample.face_mm for sample in samples])), Pose(np.eye(3), np.zeros(3))
        surfaces = [as_surface(sample.face_mm) for sample in samples]
        return cls(_consensus([frontal_view(surface, common.fit(surface, unmoved)) for surface in surfaces]))

    def to_bytes(self) -> bytes:
        """The header, a version byte, then 64 rows of 64 little-endian int16 heights in hundredths of a millimetre."""
        steps = np.nan_to_num(np.round(self.face_mm * STEPS_PER_MM), nan=UNSEEN)
        return HEADER + bytes([FORMAT_VERSION]) + steps.astype("<i2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        heights = data.removeprefix(HEADER + bytes([FORMAT_VERSION]))
        if len(heights) != 2 * SIZE**2 or len(heights) == len(data):
            raise InputError(f"This is not a resting face of format {FORMAT_VERSION}. Take the resting face again.")
        steps = np.frombuffer(heights, "<i2").reshape(SIZE, SIZE)
        return cls(np.where(steps == UNSEEN, np.nan, steps / STEPS_PER_MM).astype(np.float32))


def _consensus(faces: list[Floats]) -> Floats:
    ordered = np.sort(faces, axis=0)  # NaN sorts last.
    median = np.take_along_axis(ordered, np.isfinite(ordered).sum(axis=0, keepdims=True) // 2, axis=0)
    return mean_face(np.where(abs(ordered - median) < AGREES_WITHIN_MM, ordered, np.nan))
