"""What a classifier made of clips that it had not learnt."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv
from sklearn.metrics import confusion_matrix

from recognition.arrays import Floats, Integers
from recognition.classifiers.model import Model
from recognition.evaluation.dataset import Dataset
from recognition.progress import track

RESAMPLINGS = 2000
TAILS = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Outcome:
    """`scores` is (clips, classes), and the highest of a row is its answer: there is no abstaining."""

    dataset: Dataset
    classes: NDArray[np.str_]
    scores: Floats

    @classmethod
    def of_model(cls, model: Model, dataset: Dataset) -> Self:
        """A label that the model does not know gets no probability, so it is always missed."""
        unknown = sorted(set(dataset.expressions) - set(model.classes))
        resting = [None] * len(dataset) if dataset.resting_mm is None else dataset.resting_mm
        clips = track(zip(dataset.faces, resting, strict=True), f"Testing {model.version}", len(dataset))
        chances = np.array([model.predict(*clip).probabilities for clip in clips])
        return cls(dataset, np.array([*model.classes, *unknown]), np.pad(chances, ((0, 0), (0, len(unknown)))))

    def among_those_shown(self) -> Self:
        """The choice that a method has which learnt from this data set alone."""
        shown = self.dataset.classes
        return replace(self, classes=shown, scores=self.scores[:, list(map(self.classes.tolist().index, shown))])

    @property
    def targets(self) -> Integers:
        """The column of each clip's true class."""
        return np.asarray((self.dataset.expressions[:, None] == self.classes).argmax(axis=1))

    @property
    def confusion(self) -> dict[str, Floats]:
        """For each expression that was shown, the shares read as each of `classes`."""
        labels = range(len(self.classes))
        rows = confusion_matrix(self.targets, self.scores.argmax(axis=1), labels=labels, normalize="true")
        return {name: row for name, row in zip(self.classes.tolist(), rows, strict=True) if row.any()}

    @property
    def mean_recall(self) -> float:
        return float(self._mean_recalls(np.ones((1, len(self.dataset))))[0])

    @property
    def interval(self) -> tuple[float, float]:
        """The mean recall's 95% interval. Whole people are resampled, since one person's clips are not independent.

        A few people may score alike by luck, so it is never narrower than Jeffreys' interval for independent clips.
        """
        people, whose = np.unique_inverse(self.dataset.people)
        draws = np.random.default_rng(0).multinomial(len(people), [1 / len(people)] * len(people), RESAMPLINGS)
        by_people = np.quantile(self._mean_recalls(draws[:, whose].astype(float)), TAILS)
        counts = np.unique_counts(self.targets).counts
        effective_clips = len(counts) ** 2 / np.sum(1 / counts)
        hits = self.mean_recall * effective_clips
        by_clips = betaincinv(hits + 0.5, effective_clips - hits + 0.5, TAILS)
        return float(min(by_people[0], by_clips[0])), float(max(by_people[1], by_clips[1]))

    def __str__(self) -> str:
        low, high = self.interval
        return f"mean recall {self.mean_recall:.1%} (95% interval {low:.0%} to {high:.0%})"

    def _mean_recalls(self, weights: Floats) -> Floats:
        """One for each row of (n, clips) weights, over the classes that it gives any weight."""
        shown = np.eye(len(self.classes))[self.targets]
        hits = shown * (self.scores.argmax(axis=1) == self.targets)[:, None]
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nanmean((weights @ hits) / (weights @ shown), axis=1))
