"""The depth paper's baseline classifier: a hidden Markov model for each expression, and the likeliest wins."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from recognition.arrays import Floats
from recognition.step import Array, Classifier


@dataclass
class Hmm(Classifier):
    """Fully connected states with diagonal Gaussians, trained by hmmlearn's Baum-Welch.

    Each state's variance is drawn towards that of all training frames, which counts as `prior_frames` frames.
    """

    states: PositiveInt = 4
    prior_frames: PositiveFloat = 3000.0
    iterations: PositiveInt = 5

    def fit(self, x: Array, y: Array) -> Self:
        clips = x.astype(np.float64)
        self.classes_ = np.unique(y)
        variance = clips.var(axis=(0, 1)) + 1e-12
        models = [self._fit_one(clips[y == label], variance) for label in self.classes_]
        self.starts_ = np.array([model.startprob_ for model in models])
        self.transitions_ = np.array([model.transmat_ for model in models])
        self.means_ = np.array([model.means_ for model in models])
        self.variances_ = np.array([model.covars_.diagonal(axis1=1, axis2=2) for model in models])
        return self

    def decision_function(self, x: Array) -> Floats:
        """The forward algorithm, for all clips and classes at once. hmmlearn's own would import scikit-learn."""

        def emission(frames: Floats) -> Floats:
            deviations = (frames[:, None, None] - self.means_) ** 2 / self.variances_
            return np.asarray(-0.5 * (deviations + np.log(2 * np.pi * self.variances_)).sum(axis=-1))

        first, *later = x.swapaxes(0, 1)
        forward = np.log(self.starts_) + emission(first)
        for frames in later:
            forward = np.logaddexp.reduce(forward[..., None] + np.log(self.transitions_), axis=-2) + emission(frames)
        return np.asarray(np.logaddexp.reduce(forward, axis=-1))

    def _fit_one(self, clips: Floats, variance: Floats) -> Any:
        from hmmlearn.base import ConvergenceMonitor
        from hmmlearn.hmm import GaussianHMM

        model = GaussianHMM(
            self.states,
            n_iter=self.iterations,
            init_params="",
            # One imagined use of each start and transition, and a faint pull on the means, keep idle states defined.
            startprob_prior=2,
            transmat_prior=2,
            means_prior=clips.mean(axis=(0, 1)),
            means_weight=1e-3,
            covars_prior=self.prior_frames * variance,
            covars_weight=self.prior_frames + 1,
        )
        # The states start as successive stretches of the clips.
        frames = clips.swapaxes(0, 1).reshape(-1, clips.shape[-1])
        stretches = np.array_split(np.repeat(frames, self.states, axis=0), self.states)
        model.means_ = np.array([stretch.mean(axis=0) for stretch in stretches])
        model.covars_ = np.tile(variance, (self.states, 1))
        model.startprob_ = np.full(self.states, 1 / self.states)
        model.transmat_ = (np.eye(self.states) + 1 / self.states) / 2

        class Quiet(ConvergenceMonitor):  # type: ignore[misc]
            """Under priors the likelihood alone may fall, which hmmlearn's monitor would log as a fault."""

            def report(self, log_prob: float) -> None:
                self.history.append(log_prob)

        model.monitor_ = Quiet(model.tol, model.n_iter, verbose=False)
        return model.fit(np.concatenate(clips), lengths=[len(clip) for clip in clips])
