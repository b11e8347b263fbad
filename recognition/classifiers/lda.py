from dataclasses import dataclass
from typing import Self

import numpy as np

from recognition.arrays import Floats
from recognition.features.projections import Shrinkage, fit_lda
from recognition.step import Array, Classifier, as_rows


@dataclass
class MulticlassLda(Classifier):
    """The colour paper's classifier: a Gaussian for each expression, all with one covariance."""

    shrinkage: Shrinkage = 0.7

    def fit(self, x: Array, y: Array) -> Self:
        lda = fit_lda(as_rows(x), y, self.shrinkage)
        self.classes_ = lda.classes_
        # For two classes scikit-learn keeps only the second's lead over the first.
        missing = len(self.classes_) - len(lda.coef_)
        self.weights_ = np.pad(lda.coef_, ((missing, 0), (0, 0)))
        self.biases_ = np.pad(lda.intercept_, (missing, 0))
        return self

    def decision_function(self, x: Array) -> Floats:
        return np.asarray(as_rows(x) @ self.weights_.T + self.biases_)
