"""Linear projections, each fitted by scikit-learn and applied as one matrix product."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PositiveInt

from recognition.arrays import Floats
from recognition.step import Array, Transformer, as_rows

Shrinkage = Annotated[float, Field(gt=0, le=1)]


class Projection(Transformer):
    mean_: Floats
    components_: Floats

    def transform(self, x: Array) -> Floats:
        return (as_rows(x) - self.mean_) @ self.components_.T

    def _keep(self, mean: Floats, components: Floats) -> Self:
        self.mean_, self.components_ = mean.astype(np.float32), components.astype(np.float32)
        return self


@dataclass
class Pca(Projection):
    """The depth paper's equations 11 and 12, on the `max_inputs` inputs that vary most.

    Most bins of a regional histogram are nearly always empty. Leaving them out bounds the time and the model's size.
    """

    n_components: PositiveInt = 150
    max_inputs: PositiveInt = 4096
    random_state: int = 0

    def fit(self, x: Array, y: Array) -> Self:
        from sklearn.decomposition import PCA

        rows = as_rows(x)
        self.inputs_ = np.sort(np.argsort(-rows.var(axis=0), kind="stable")[: self.max_inputs])
        rows = rows.take(self.inputs_, axis=1)
        count = min(self.n_components, len(rows) - 1, rows.shape[1])
        pca = PCA(count, svd_solver="randomized", iterated_power=2, random_state=self.random_state).fit(rows)
        # Repeated frames leave fewer directions than samples, and the rest would be rounding error.
        real = pca.explained_variance_ >= 1e-8 * pca.explained_variance_[0]
        self.eigenvalues_ = pca.explained_variance_[real]
        return self._keep(pca.mean_, pca.components_[real])

    def transform(self, x: Array) -> Floats:
        return super().transform(as_rows(x).take(self.inputs_, axis=1))


@dataclass
class Ica(Projection):
    """Independent basis images, which the depth paper calls local features.

    The leading eigenfaces are unmixed with pixels as the observations, which gives images that are each nearly zero
    outside one part of the face. A face's features are the amounts of those images that rebuild it best.
    """

    n_components: PositiveInt = 150
    random_state: int = 0

    def fit(self, x: Array, y: Array) -> Self:
        import warnings

        from sklearn.decomposition import FastICA
        from sklearn.exceptions import ConvergenceWarning

        pca = Pca(self.n_components, max_inputs=x[0].size, random_state=self.random_state).fit(x, y)
        # Eigenfaces are orthonormal, so they are white already, and their unmixing is a rotation.
        ica = FastICA(whiten=False, max_iter=50, random_state=self.random_state)
        # Near-Gaussian directions have no preferred rotation, so they never settle; the others do early.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            ica.fit(pca.components_.T * np.float32(np.sqrt(x[0].size)))
        return self._keep(pca.mean_, ica.components_ @ pca.components_)


@dataclass
class Lda(Projection):
    """Fisher's discriminants: one fewer than there are classes."""

    shrinkage: Shrinkage = 0.01

    def fit(self, x: Array, y: Array) -> Self:
        rows = as_rows(x)
        lda = fit_lda(rows, y, self.shrinkage)
        return self._keep(rows.mean(axis=0), lda.scalings_[:, : len(lda.classes_) - 1].T)


def fit_lda(rows: Floats, y: Array, shrinkage: float) -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage).fit(rows.astype(np.float64), y)
