import numpy as np
from hmmlearn.hmm import GaussianHMM

from recognition.classifiers.hmm import Hmm


def ramps(seed):
    """Two classes that hold the same frames, in opposite orders."""
    rising = np.linspace(-2, 2, 10)[:, None] + np.random.default_rng(seed).normal(0, 0.3, (20, 10, 3))
    return np.concatenate([rising, rising[:, ::-1]]), np.repeat(["rising", "falling"], 20)


def test_the_order_of_frames_alone_tells_classes_apart():
    assert Hmm().fit(*ramps(0)).score(*ramps(1)) == 1


def test_the_forward_algorithm_agrees_with_hmmlearn():
    ours, (clips, _) = Hmm().fit(*ramps(0)), ramps(1)
    theirs = GaussianHMM(ours.states)
    theirs.startprob_, theirs.transmat_ = ours.starts_[1], ours.transitions_[1]
    theirs.means_, theirs.covars_ = ours.means_[1], ours.variances_[1]
    np.testing.assert_allclose(ours.decision_function(clips)[:, 1], [theirs.score(clip) for clip in clips])
