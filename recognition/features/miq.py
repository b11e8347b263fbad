"""Feature selection by the mutual information quotient."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import PositiveInt

from recognition.arrays import Floats, Integers
from recognition.step import Array, Transformer, as_rows

LEAST_REDUNDANCY_NATS = 1e-4


@dataclass
class Miq(Transformer):
    """Greedily picks the feature with the most information on the class over its mean information on those chosen.

    Information is estimated from each feature's thirds, and only the `max_candidates` with most on the class compete.
    The chosen features come out standardised.
    """

    n_features: PositiveInt = 500
    max_candidates: PositiveInt = 4000

    def fit(self, x: Array, y: Array) -> Self:
        rows = as_rows(x)
        low, high = np.quantile(rows, (1 / 3, 2 / 3), axis=0)
        thirds = _one_hot((rows > low).astype(np.int8) + (rows > high))
        relevance = _mutual_information(_one_hot(np.unique_inverse(y).inverse_indices), thirds)

        candidates = np.argsort(-relevance, kind="stable")[: self.max_candidates]
        thirds, relevance = thirds.take(candidates, axis=-1), relevance[candidates]

        chosen = [0]
        redundancy = np.zeros_like(relevance)
        while len(chosen) < min(self.n_features, len(candidates)):
            redundancy += _mutual_information(thirds[:, :, chosen[-1]], thirds)
            quotient = relevance / np.maximum(redundancy / len(chosen), LEAST_REDUNDANCY_NATS)
            quotient[chosen] = -np.inf
            chosen.append(int(quotient.argmax()))

        self.chosen_ = candidates[chosen]
        self.mean_, spread = rows[:, self.chosen_].mean(axis=0), rows[:, self.chosen_].std(axis=0)
        self.scale_ = np.where(spread > 0, spread, 1)
        return self

    def transform(self, x: Array) -> Floats:
        return np.asarray((as_rows(x)[:, self.chosen_] - self.mean_) / self.scale_)


def _one_hot(states: Integers) -> Floats:
    """(samples, ...) to (states, samples, ...)."""
    return np.array([states == state for state in range(states.max() + 1)], np.float32)


def _mutual_information(one: Floats, many: Floats) -> Floats:
    """In nats, between one variable (states, samples) and each of many (states, samples, variables)."""
    from scipy.special import entr

    joint = one @ many / one.shape[1]
    entropies = entr(joint.sum(axis=0)).sum(axis=0) + entr(joint.sum(axis=1)).sum(axis=0)
    return np.asarray(entropies - entr(joint).sum(axis=(0, 1)))
