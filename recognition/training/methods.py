"""Training a published method on a data set, with calibrated probabilities."""

from dataclasses import replace

from recognition.classifiers.method import Method
from recognition.classifiers.method_model import Calibrated
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.step import softmax
from recognition.training.fine_tuning import FineTuning
from recognition.training.temperature import fit_temperature


def probabilities(method: Method | FineTuning, dataset: Dataset, protocol: Protocol) -> Outcome:
    """The outcome of cross-validation, with its scores calibrated as a trained model's would be."""
    if isinstance(method, FineTuning):
        return method.cross_validate(dataset, protocol).outcome
    [outcome] = cross_validate(method, dataset, protocol)
    return replace(outcome, scores=softmax(outcome.scores / fit_temperature(outcome.scores, outcome.targets)))


def train(method: Method, tested: Outcome, seed: int) -> Calibrated:
    """Fit the method on the whole data set on which it was cross-validated, and calibrate it by that outcome."""
    trained = method.seeded(seed).fit(tested.dataset.inputs, tested.dataset.expressions)
    return Calibrated(trained, fit_temperature(tested.scores, tested.targets))
