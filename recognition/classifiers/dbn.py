"""The depth paper's deep belief network, as it is applied. `recognition.training.dbn` trains it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from recognition.arrays import Floats
from recognition.step import Array, Classifier, as_rows


@dataclass
class Dbn(Classifier):
    """Sigmoid layers on a clip's concatenated frames (equation 15), each input scaled to [0, 1].

    Training is counted in updates, so its time does not grow with the training set. While the network is fine-tuned
    its inputs get Gaussian `noise`, because GDA packs its own training faces tighter than any new face. They also get
    `clip_noise`, which is the same in each frame: a new clip's frames err alike, so their errors do not average out.
    """

    hidden: tuple[PositiveInt, ...] = (80, 60, 20)
    pretraining_updates: NonNegativeInt = 500
    tuning_updates: PositiveInt = 400
    noise: NonNegativeFloat = 0.5
    clip_noise: NonNegativeFloat = 0
    random_state: int = 0

    def fit(self, x: Array, y: Array) -> Self:
        from recognition.training.dbn import train

        self.classes_, targets = np.unique(y, return_inverse=True)
        self.low_, self.high_ = np.quantile(as_rows(x), (0.01, 0.99), axis=0).astype(np.float32)
        layers, self.losses_ = train(self._scaled(x).reshape(*x.shape[:2], -1), targets, **self.get_params())
        for depth, (weights, biases) in enumerate(layers):
            vars(self).update({f"weights{depth}_": weights, f"biases{depth}_": biases})
        return self

    def decision_function(self, x: Array) -> Floats:
        activity = self._scaled(x)
        for depth in range(len(self.hidden) + 1):
            drive: Floats = activity @ getattr(self, f"weights{depth}_").T + getattr(self, f"biases{depth}_")
            activity = (1 + np.tanh(drive / 2)) / 2  # The sigmoid of equation 19, in a form that cannot overflow.
        return drive

    def _scaled(self, x: Array) -> Floats:
        return np.asarray(np.clip((as_rows(x) - self.low_) / np.maximum(self.high_ - self.low_, 1e-12), 0, 1))
