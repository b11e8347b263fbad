"""Every clip is scored once, by a copy of the method that was trained on the other folds."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from recognition.arrays import Integers
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.split import Split
from recognition.progress import track

LEAST_TRAINING_CLIPS = 2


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


def cross_validate(method: Method, dataset: Dataset, protocol: Protocol, *variants: Dataset) -> list[Outcome]:
    """The outcome on the dataset, then on each variant: the same clips changed in some way, and never trained on."""
    tests = (dataset, *variants)
    scores = np.empty((len(tests), len(dataset), len(dataset.classes)))
    for training, test in track(protocol.parts(dataset), f"Testing {method.name}, folds by {protocol.split}"):
        trained = method.seeded(protocol.seed).fit(dataset[training].inputs, dataset.expressions[training])
        scores[:, test] = [trained.decision_function(version[test].inputs) for version in tests]
    return [Outcome(version, dataset.classes, its_scores) for version, its_scores in zip(tests, scores, strict=True)]
