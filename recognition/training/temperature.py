"""Calibration by temperature scaling: one divisor of a classifier's scores, fitted on clips that it did not learn."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from recognition.arrays import Floats, Integers


def fit_temperature(scores: Floats, targets: Integers) -> float:
    """The divisor of (clips, classes) scores under which the true classes are likeliest."""
    clips, classes = scores.shape
    # Laplace's rule: without one imagined mistake, a faultless test would call for absolute certainty.
    truth = (clips * np.eye(classes)[targets] + 1 / classes) / (clips + 1)

    def loss(log_temperature: float) -> float:
        return float(-(truth * log_softmax(scores / np.exp(log_temperature), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 15), method="bounded").x))
