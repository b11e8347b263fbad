import numpy as np
import torch

from recognition.classifiers.dbn import Dbn
from recognition.training.dbn import pretrain


def test_cd1_learns_to_restore_the_patterns_that_it_was_shown():
    torch.manual_seed(0)
    patterns = (torch.rand(4, 30) > 0.5).float()
    layer = torch.nn.Linear(30, 12)
    visible_biases = pretrain(layer, patterns, updates=400)
    damaged = patterns.clone()
    damaged[:, :3] = 1 - damaged[:, :3]
    restored = layer(damaged).sigmoid() @ layer.weight + visible_biases > 0
    assert (restored == patterns).float().mean() > 0.97  # The damaged patterns score 0.9.


def test_pretraining_gives_backpropagation_a_head_start():
    rng = np.random.default_rng(0)
    y = np.arange(120) % 6
    x = rng.normal(size=(6, 1, 5))[y] + rng.normal(0, 0.1, (120, 10, 5))
    pretrained, cold = (Dbn(pretraining_updates=updates, tuning_updates=100).fit(x, y) for updates in (400, 0))
    assert pretrained.losses_[-1] < cold.losses_[-1] / 2
    assert pretrained.score(x, y) == 1
