"""Generalised discriminant analysis: the depth paper's equations 13 and 14."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from recognition.arrays import Floats
from recognition.step import Array, Transformer, as_rows


@dataclass
class Gda(Transformer):
    """Maximises between-class over total scatter in a kernel's feature space.

    The space is spanned by at most `max_support` training samples (Nystroem's method), so neither the model's size
    nor the time to apply it grows with the training set. `width` is the Gaussian's variance as a multiple of the
    data's, and `ridge` what is added to the total scatter as a share of its trace.
    """

    kernel: Literal["rbf", "linear"] = "rbf"
    width: PositiveFloat = 4.0
    ridge: PositiveFloat = 1e-4
    max_support: PositiveInt = 500
    random_state: int = 0

    def fit(self, x: Array, y: Array) -> Self:
        from scipy.linalg import eigh

        rows = as_rows(x)
        self.support_ = np.random.default_rng(self.random_state).permutation(rows)[: self.max_support]
        self.gamma_ = 1 / (2 * self.width * rows.var(axis=0, dtype=np.float64).sum())
        similarities = self._similarities(rows)
        self.mean_ = similarities.mean(axis=0)

        values, vectors = np.linalg.eigh(self._similarities(self.support_))
        spanning = values > 1e-10 * values[-1]
        basis = vectors[:, spanning] / np.sqrt(values[spanning])
        features = (similarities - self.mean_) @ basis

        members = [features[y == label] for label in np.unique(y)]
        centres = np.array([np.sqrt(len(group) / len(rows)) * group.mean(axis=0) for group in members])
        total = features.T @ features / len(rows)
        total += self.ridge * np.trace(total) * np.eye(len(total))
        strongest = (max(len(total) - len(members) + 1, 0), len(total) - 1)
        _, directions = eigh(centres.T @ centres, total, subset_by_index=strongest)
        self.coefficients_ = basis @ directions[:, ::-1]
        return self

    def transform(self, x: Array) -> Floats:
        projected: Floats = (self._similarities(as_rows(x)) - self.mean_) @ self.coefficients_
        return projected.astype(np.float32)

    def _similarities(self, rows: Floats) -> Floats:
        rows, support = rows.astype(np.float64), self.support_.astype(np.float64)
        products = rows @ support.T
        if self.kernel == "linear":
            return products
        squared_distances = (rows**2).sum(axis=1)[:, None] - 2 * products + (support**2).sum(axis=1)
        return np.asarray(np.exp(-self.gamma_ * squared_distances))
