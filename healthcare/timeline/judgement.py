"""Whether a face looked distressed, for that resident. It is judged once, when it is stored, and shown everywhere."""

from collections.abc import Sequence
from datetime import timedelta
from math import exp, log

import numpy as np

USUAL_THRESHOLD = 0.5
"""The probability of distress from which a face is negative, until the resident's own is known."""
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.1, 0.7
"""The upper limit keeps someone who was in distress all through their first day from being taken for calm."""
MOST_READINGS, MARGIN = 0.9, 0.6
"""A resident's threshold lies above this share of their readings, by these log-odds."""
LEARNS_OVER, LEARNS_FROM = timedelta(days=1), timedelta(hours=8)
"""A whole day, so that it has seen them awake and asleep, with their face read for this long."""
_SUREST = 0.9999


def evidence_of(distress: float, threshold: float) -> float:
    """The log-odds by which a probability of distress lies above the threshold. The face is negative from zero."""
    return round(_log_odds(distress) - _log_odds(threshold), 2)


def threshold_from(distress: Sequence[float]) -> float:
    """From the probabilities of an ordinary day. The model reads some calm faces as far calmer than others."""
    own = _log_odds(float(np.quantile(distress, MOST_READINGS))) + MARGIN
    return min(HIGHEST_THRESHOLD, max(LOWEST_THRESHOLD, 1 / (1 + exp(-own))))


def _log_odds(probability: float) -> float:
    bounded = min(_SUREST, max(1 - _SUREST, probability))
    return log(bounded / (1 - bounded))
