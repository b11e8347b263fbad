import numpy as np
import pytest

from recognition.step import softmax
from recognition.training.temperature import fit_temperature


@pytest.mark.parametrize("exaggeration", [0.2, 3000])
def test_it_undoes_a_classifiers_exaggeration(exaggeration):
    rng = np.random.default_rng(0)
    honest = rng.normal(0, 2, (4000, 5))
    outcomes = (honest + rng.gumbel(size=honest.shape)).argmax(axis=1)
    assert fit_temperature(exaggeration * honest, outcomes) == pytest.approx(exaggeration, rel=0.06)


def test_twenty_right_answers_do_not_prove_certainty():
    targets = np.arange(20) % 2
    scores = np.eye(2)[targets]
    assert 0.9 < softmax(scores / fit_temperature(scores, targets)).max() < 0.99
