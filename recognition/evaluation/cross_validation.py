"""Every clip is scored once, by a copy of the method that was trained on the other folds."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from recognition.arrays import Floats, Integers
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.evaluation.dataset import Dataset
from recognition.progress import track

LEAST_TRAINING_CLIPS = 2
RESAMPLINGS = 2000


class Split(StrEnum):
    PERSON = "person"
    CLIP = "clip"

    @property
    def meaning(self) -> str:
        if self is Split.PERSON:
            return "person-independent: nobody is in both training and testing"
        return "the depth paper's protocol: one person's clips may be in both training and testing"


@dataclass(frozen=True)
class Protocol:
    split: Split = Split.PERSON
    folds: int = 4
    seed: int = 0

    def parts(self, dataset: Dataset) -> list[tuple[Integers, Integers]]:
        """The training and the test clips of each fold, or an `InputError` that says what the data lack."""
        labels, people = dataset.expressions, dataset.people
        classes, counts = np.unique_counts(labels)
        if len(classes) < 2:
            raise InputError(f"Every usable sample shows {classes[0]}. It takes two expressions or more.")
        if counts.min() < self.folds:
            raise InputError(
                f"{self.folds} folds need as many usable samples of each expression, and '{classes[counts.argmin()]}' "
                f"has {counts.min()}. Correct its name, add samples or lower --folds."
            )
        if self.split is Split.CLIP:
            parts = StratifiedKFold(self.folds, shuffle=True, random_state=self.seed).split(labels, labels)
        elif len(set(people)) < self.folds:
            raise InputError(
                f"{self.folds} folds by person need as many people, and the usable samples show {len(set(people))}. "
                "Add people, lower --folds or use --split clip."
            )
        else:
            parts = StratifiedGroupKFold(self.folds, shuffle=True, random_state=self.seed).split(labels, labels, people)
        folds = [(training, test) for training, test in parts if len(test)]
        for name in classes:
            if any(np.sum(labels[training] == name) < LEAST_TRAINING_CLIPS for training, _ in folds):
                raise InputError(f"A fold would have too few '{name}' samples to learn from. Add some, of more people.")
        return folds


@dataclass(frozen=True, eq=False)
class Outcome:
    """`scores` is (clips, classes), in the order of `classes`."""

    scores: Floats
    expressions: NDArray[np.str_]
    people: NDArray[np.str_]

    @property
    def classes(self) -> NDArray[np.str_]:
        return np.unique(self.expressions)

    @property
    def predictions(self) -> NDArray[np.str_]:
        return self.classes[self.scores.argmax(axis=1)]

    @property
    def confusion(self) -> Floats:
        """Rows are what was shown, columns what was read, and each row sums to one."""
        return np.asarray(confusion_matrix(self.expressions, self.predictions, normalize="true"))

    @property
    def mean_recall(self) -> float:
        return float(self.confusion.diagonal().mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The mean recall's 95% interval. Whole people are resampled, since one person's clips are not independent."""
        people, whose = np.unique_inverse(self.people)
        shown = self.expressions[:, None] == self.classes
        hits = shown & (self.predictions == self.expressions)[:, None]
        draws = np.random.default_rng(0).multinomial(len(people), [1 / len(people)] * len(people), RESAMPLINGS)[
            :, whose
        ]
        with np.errstate(invalid="ignore"):
            low, high = np.quantile(np.nanmean((draws @ hits) / (draws @ shown), axis=1), (0.025, 0.975))
        return float(low), float(high)


def cross_validate(method: Method, dataset: Dataset, protocol: Protocol, *variants: Dataset) -> list[Outcome]:
    """The outcome on the dataset, then on each variant: the same clips changed in some way, and never trained on."""
    tests = (dataset, *variants)
    scores = np.empty((len(tests), len(dataset), len(dataset.classes)))
    for training, test in track(protocol.parts(dataset), f"Testing {method.name}, folds by {protocol.split}"):
        trained = method.seeded(protocol.seed).fit(dataset.faces[training], dataset.expressions[training])
        scores[:, test] = [trained.decision_function(version.faces[test]) for version in tests]
    return [Outcome(version, dataset.expressions, dataset.people) for version in scores]
