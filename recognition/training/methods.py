"""Training a published method on a data set, with calibrated probabilities."""

from recognition.classifiers.method import Method
from recognition.classifiers.method_model import Calibrated
from recognition.evaluation.outcome import Outcome
from recognition.training.temperature import fit_temperature


def train(method: Method, tested: Outcome, seed: int) -> Calibrated:
    """Fit the method on the whole data set on which it was cross-validated, and calibrate it by that outcome."""
    trained = method.seeded(seed).fit(tested.dataset.inputs, tested.dataset.expressions)
    return Calibrated(trained, fit_temperature(tested.scores, tested.targets))
