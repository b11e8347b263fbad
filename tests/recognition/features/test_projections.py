import numpy as np
from scipy.linalg import subspace_angles
from sklearn.datasets import make_circles, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from recognition.features.gda import Gda
from recognition.features.projections import Ica, Lda, Pca

X, Y = make_classification(
    300, 10, n_informative=6, n_redundant=0, n_classes=4, weights=[0.4] + [0.2] * 3, random_state=0
)


def degrees_between(features, others):
    return np.degrees(subspace_angles(features - features.mean(axis=0), others - others.mean(axis=0))).max()


def test_gda_with_a_linear_kernel_is_lda_direction_by_direction():
    ours = Gda(kernel="linear", ridge=1e-9).fit_transform(X, Y)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit_transform(X, Y)
    assert ours.shape == theirs.shape == (300, 3)
    assert max(degrees_between(ours[:, [i]], theirs[:, [i]]) for i in range(3)) < 0.01


def test_lda_agrees_with_scikit_learns_other_solver():
    theirs = LinearDiscriminantAnalysis(solver="svd").fit_transform(X, Y)
    assert degrees_between(Lda(shrinkage=1e-9).fit_transform(X, Y), theirs) < 0.01


def test_gda_separates_rings_that_no_line_can_with_a_bounded_support():
    x, y = make_circles(2000, noise=0.05, factor=0.4, random_state=0)
    gda = Gda(width=0.5, max_support=40)
    assert make_pipeline(gda, LinearDiscriminantAnalysis()).fit(x[:1500], y[:1500]).score(x[1500:], y[1500:]) > 0.99
    assert len(gda.support_) == 40


def test_pca_finds_the_covariances_eigenvalues():
    pca = Pca(n_components=3).fit(X, Y)
    expected = np.linalg.eigvalsh(np.cov(X.T))[::-1][:3]
    np.testing.assert_allclose(pca.eigenvalues_, expected, rtol=1e-4)
    np.testing.assert_allclose(pca.transform(X).var(axis=0, ddof=1), expected, rtol=1e-4)


def test_pca_leaves_out_the_inputs_that_vary_least():
    assert Pca(max_inputs=2).fit(X[:, :4] * (1, 0, 1, 0.01), Y).inputs_.tolist() == [0, 2]


def test_pca_keeps_no_more_directions_than_repeated_frames_span():
    assert Pca().fit_transform(np.repeat(X[:4], 10, axis=0), Y[:40]).shape == (40, 3)


def test_ica_finds_the_local_images_that_pictures_are_made_of_where_pca_mixes_them():
    rng, patches = np.random.default_rng(0), np.kron(np.eye(20)[[2, 9, 15]], np.ones(10)) / np.sqrt(10)
    pictures = rng.normal(size=(100, 3)) @ (np.eye(3) + 1) @ patches
    local, spread = (step.fit(pictures, Y[:100]).components_ @ patches.T for step in (Ica(3), Pca(3)))
    assert abs(local).max(axis=1).min() > 0.99
    assert abs(spread).max(axis=1).min() < 0.7
