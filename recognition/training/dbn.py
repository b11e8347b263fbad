"""Trains a deep belief network in torch: each layer as an RBM by CD-1, then all by backpropagation."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from recognition.arrays import Floats, Integers

BATCH = 64
STARTING_WEIGHT = 0.1
RBM_RATE = 0.2
TUNING_RATE = 0.01


def train(
    inputs: Floats,
    targets: Integers,
    *,
    hidden: tuple[int, ...],
    pretraining_updates: int,
    tuning_updates: int,
    noise: float,
    clip_noise: float,
    random_state: int,
) -> tuple[list[tuple[Floats, Floats]], Floats]:
    """Each layer's weights and biases, and the loss at each update of the fine-tuning.

    `inputs` are (clips, frames, features), and lie in [0, 1].
    """
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(random_state)
        sizes = (inputs[0].size, *hidden, int(targets.max()) + 1)
        layers = [nn.Linear(below, above) for below, above in pairwise(sizes)]
        for layer in layers:
            nn.init.normal_(layer.weight, std=STARTING_WEIGHT)
            nn.init.zeros_(layer.bias)

        clips = torch.from_numpy(inputs)
        activity = clips.flatten(1)
        with torch.no_grad():
            for layer in layers[:-1]:
                pretrain(layer, activity, pretraining_updates)
                activity = layer(activity).sigmoid()

        network = nn.Sequential(*(part for layer in layers[:-1] for part in (layer, nn.Sigmoid())), layers[-1])
        losses = _fine_tune(network, clips, torch.from_numpy(targets), tuning_updates, noise, clip_noise)
    return [(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in layers], losses


@torch.no_grad()
def pretrain(layer: nn.Linear, samples: Tensor, updates: int) -> Tensor:
    """Trains the layer as a binary RBM by CD-1 (equations 16 to 20), and returns the biases of its visible units."""
    visible_biases = samples.mean(dim=0).logit(eps=0.01)
    for batch in torch.randint(len(samples), (updates, BATCH)):
        visible = samples[batch]
        hidden = layer(visible).sigmoid()
        reconstructed = _fire((_fire(hidden) @ layer.weight + visible_biases).sigmoid())
        hidden_again = layer(reconstructed).sigmoid()
        layer.weight.add_(RBM_RATE * (hidden.T @ visible - hidden_again.T @ reconstructed) / BATCH)
        layer.bias.add_(RBM_RATE * (hidden - hidden_again).mean(dim=0))
        visible_biases += RBM_RATE * (visible - reconstructed).mean(dim=0)
    return visible_biases


def _fire(probabilities: Tensor) -> Tensor:
    return (probabilities > torch.rand_like(probabilities)).float()


def _fine_tune(
    network: nn.Module, clips: Tensor, targets: Tensor, updates: int, noise: float, clip_noise: float
) -> Floats:
    optimiser = torch.optim.Adam(network.parameters(), lr=TUNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, updates)
    losses, (count, frames, features) = [], clips.shape
    for batch in torch.randint(count, (updates, BATCH)):
        noisy = (
            clips[batch] + noise * torch.randn(BATCH, frames, features) + clip_noise * torch.randn(BATCH, 1, features)
        )
        loss = nn.functional.cross_entropy(network(noisy.flatten(1)), targets[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return np.array(losses, np.float32)
