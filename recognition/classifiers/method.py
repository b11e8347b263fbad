"""A method: a named composition of steps, itself a classifier of clips."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from pydantic import PositiveInt

from recognition.arrays import Floats, Integers
from recognition.clip import FRAMES_PER_CLIP
from recognition.errors import InputError
from recognition.step import Array, Classifier, Step, Transformer

FaceKind = Literal["depth", "colour"]
"""Depth faces are (64, 64) heights in millimetres, NaN where unseen. Colour faces are (64, 64, 3) RGB bytes."""

CLIPS_AT_ONCE = 32
COMPOSITION = ("name", "reads", "steps", "classifier")


def evenly(length: int, count: int) -> Integers:
    """The middles of `count` equal stretches of `length` frames, with repeats if there are too few."""
    return (2 * np.arange(count) + 1) * length // (2 * count)


@dataclass
class Method(Classifier):
    """Resamples each clip to `frames`, passes each frame through `steps`, and gives the sequence to `classifier`.

    With `mirror` it learns from each clip's mirror image too. The steps learn from at most `max_learning_frames`,
    spread over all clips, which bounds time and memory. As in a scikit-learn pipeline, a step's parameters go by
    names like `pca__n_components`.
    """

    name: str
    reads: FaceKind
    steps: tuple[Transformer, ...]
    classifier: Classifier
    frames: PositiveInt = FRAMES_PER_CLIP
    max_learning_frames: PositiveInt = 2400
    mirror: bool = True

    @property
    def parts(self) -> dict[str, Step]:
        return {part.kind(): part for part in (*self.steps, self.classifier)}

    @property
    def tunable(self) -> list[str]:
        """The parameters that leave it the same method, and that `seeded` does not overwrite."""
        return [name for name in self.get_params() if name not in COMPOSITION and not name.endswith("random_state")]

    def fit(self, x: Array, y: Array) -> Self:
        if self.mirror:
            x, y = np.concatenate([x, x[:, :, :, ::-1]]), np.tile(y, 2)
        count = min(len(x) * self.frames, self.max_learning_frames)
        clips, frames = np.divmod(evenly(len(x) * self.frames, count), self.frames)
        if count < len(x):  # Expressions often come in turn, and every nth clip would miss some of them altogether.
            clips = np.argsort(y, kind="stable")[clips]
        features = x[clips, evenly(x.shape[1], self.frames)[frames]]
        for step in self.steps:
            features = step.fit_transform(features, y[clips])
        saw_all = count == len(x) * self.frames
        self.classifier.fit(features.reshape(len(x), self.frames, -1) if saw_all else self.features(x), y)
        self.classes_ = self.classifier.classes_
        return self

    def features(self, x: Array) -> Floats:
        """Clips of faces, (clips, frames, 64, 64, ...), to what the classifier sees, (clips, frames, features)."""
        batches = []
        distinct, order = np.unique_inverse(evenly(x.shape[1], self.frames))
        for start in range(0, len(x), CLIPS_AT_ONCE):
            clips = x[start : start + CLIPS_AT_ONCE, distinct]
            features = np.concatenate(clips)
            for step in self.steps:
                features = step.transform(features)
            batches.append(features.reshape(len(clips), len(distinct), -1)[:, order])
        return np.concatenate(batches)

    def decision_function(self, x: Array) -> Floats:
        return self.classifier.decision_function(self.features(x))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        nested = {
            f"{kind}__{name}": value for kind, part in self.parts.items() for name, value in part.get_params().items()
        }
        return super().get_params() | (nested if deep else {})

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in self.get_params():
                raise InputError(f"{self.name} has no parameter {name!r}. It has: {', '.join(self.tunable)}.")
            kind, _, parameter = name.rpartition("__")
            Step.set_params(self.parts[kind] if kind else self, **{parameter: value})
        return self

    def seeded(self, seed: int) -> Self:
        """A copy whose every random choice follows from `seed`."""
        return deepcopy(self).set_params(**{name: seed for name in self.get_params() if name.endswith("random_state")})
