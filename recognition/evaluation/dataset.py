from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recognition.arrays import Floats, Integers, Mask
from recognition.classifiers.method import evenly
from recognition.clip import FRAMES_PER_CLIP
from recognition.step import Array

LabelledClip = tuple[Array, str, str]
"""Its faces, its expression and its person."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled clips of found faces: `faces` is (clips, frames, 64, 64), or with RGB last."""

    faces: Array
    expressions: NDArray[np.str_]
    people: NDArray[np.str_]
    resting_mm: Floats | None = None
    """(clips, 64, 64): the resting face of each clip's person."""

    @classmethod
    def of(cls, clips: Iterable[LabelledClip], frames: int = FRAMES_PER_CLIP) -> Self:
        """A clip of any length is resampled to `frames`."""
        rows = [(faces[evenly(len(faces), frames)], expression, person) for faces, expression, person in clips]
        return cls(*(np.array([row[column] for row in rows]) for column in range(3)))

    def with_resting(self, faces_mm: Mapping[str, Floats]) -> Self:
        return replace(self, resting_mm=np.array([faces_mm[person] for person in self.people]))

    @property
    def classes(self) -> NDArray[np.str_]:
        return np.unique(self.expressions)

    @property
    def inputs(self) -> Array:
        """What a method is given: the faces, less the resting faces if there are any."""
        return self.faces if self.resting_mm is None else self.faces - self.resting_mm[:, None]

    def __getitem__(self, clips: Integers | Mask) -> Self:
        resting_mm = None if self.resting_mm is None else self.resting_mm[clips]
        return type(self)(self.faces[clips], self.expressions[clips], self.people[clips], resting_mm)

    def __len__(self) -> int:
        return len(self.faces)

    def __str__(self) -> str:
        classes = ", ".join(f"{count} {name}" for name, count in zip(*np.unique_counts(self.expressions), strict=True))
        people = len(set(self.people))
        return f"{len(self)} clips of {people} {'person' if people == 1 else 'people'} ({classes})"
