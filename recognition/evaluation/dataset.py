from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recognition.arrays import Integers, Mask
from recognition.classifiers.method import evenly
from recognition.clip import FRAMES_PER_CLIP
from recognition.step import Array

LabelledClip = tuple[Array, str, str]
"""Its faces, its expression and its person."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled clips of faces that are ready for a method: `faces` is (clips, 10, 64, 64), or with RGB last."""

    faces: Array
    expressions: NDArray[np.str_]
    people: NDArray[np.str_]

    @classmethod
    def of(cls, clips: Iterable[LabelledClip]) -> Self:
        """From at least one clip. A clip of any length is resampled to ten frames."""
        resampled = ((faces[evenly(len(faces), FRAMES_PER_CLIP)], *labels) for faces, *labels in clips)
        return cls(*map(np.array, zip(*resampled, strict=True)))

    @property
    def classes(self) -> NDArray[np.str_]:
        return np.unique(self.expressions)

    def __getitem__(self, clips: Integers | Mask) -> Self:
        return type(self)(self.faces[clips], self.expressions[clips], self.people[clips])

    def __len__(self) -> int:
        return len(self.faces)

    def __str__(self) -> str:
        classes = ", ".join(f"{count} {name}" for name, count in zip(*np.unique_counts(self.expressions), strict=True))
        return f"{len(self)} clips of {len(set(self.people))} people ({classes})"
