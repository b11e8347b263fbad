"""Training the compact network."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recognition.arrays import Floats
from recognition.classifiers.network import KIND
from recognition.faces.finder import Finder
from recognition.model_file import Manifest, ModelFile
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.simulation.studio import Studio
from recognition.training.augmentation import disturb, reshaped
from recognition.training.descent import descend, to_onnx
from recognition.training.examples import Examples
from recognition.training.expression_network import ACTS_TO_EXPRESSIONS, IS_DISTRESS, ExpressionNetwork
from recognition.training.temperature import fit_temperature

PEOPLE = 9500
CALIBRATION_SHARE = 0.03
STEPS, BATCH = 18_000, 128
EYES_OPEN_BELOW, EYES_SHUT_ABOVE = 0.3, 0.8
SHUT_EYES_WEIGHT = 2.5
"""A resident's eyes are shut for about half of the day, which is more often than in the examples."""


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of examples and of steps."""
    average = Finder.load().average_face
    return fit(Examples.simulate(studio, average, math.ceil(PEOPLE * effort), seed), average.face_mm, seed, effort)


def fit(examples: Examples, average_face_mm: Floats, seed: int, effort: float) -> ModelFile:
    torch.manual_seed(seed)
    calibrates = examples.people <= CALIBRATION_SHARE * len(examples.resting_mm)
    network = ExpressionNetwork(average_face_mm)
    train(network, examples.only(~calibrates), math.ceil(STEPS * effort), seed)
    return calibrated(network, examples.only(calibrates))


def train(network: ExpressionNetwork, examples: Examples, steps: int, seed: int) -> None:
    rng = np.random.default_rng(seed)

    def next_loss() -> Tensor:
        batch = examples.only(rng.integers(len(examples.people), size=BATCH))
        pairs_mm = torch.from_numpy(batch.pairs_mm)
        with torch.autocast("cpu", enabled=False):
            disturb(pairs_mm)
            differences = reshaped(network.differences(pairs_mm))
        scores = network.scores(differences)
        with torch.autocast("cpu", enabled=False):
            return _loss(scores, torch.from_numpy(batch.acts[:, 0]), torch.from_numpy(batch.eyes_shut))

    descend(network, next_loss, steps, "Training the network")


def calibrated(network: ExpressionNetwork, examples: Examples) -> ModelFile:
    pairs_mm = torch.from_numpy(examples.pairs_mm)
    alone_mm = pairs_mm * torch.tensor([1, torch.nan])[:, None, None]
    with torch.no_grad():
        for index, shown in enumerate([alone_mm, pairs_mm]):
            scores = torch.cat([network.mirrored_scores(part) for part in torch.split(shown, BATCH)])
            network.temperatures[index] = fit_temperature(scores[:, :-1].numpy(), examples.acts[:, 0])
    manifest = Manifest(kind=KIND, name="network", classes=EXPRESSIONS, distress=USUAL_DISTRESS)
    return ModelFile(manifest, {"onnx": to_onnx(network, pairs_mm[:1])})


def _loss(scores: Tensor, acts: Tensor, eyes_shut: Tensor) -> Tensor:
    """Distress or none counts once more by itself, since alerts rest on that alone."""
    distress_of_acts = ACTS_TO_EXPRESSIONS[:, IS_DISTRESS].sum(1)
    distress = (scores[:, :-1].softmax(1) @ distress_of_acts).clamp(1e-6, 1 - 1e-6)
    shut = ((eyes_shut - EYES_OPEN_BELOW) / (EYES_SHUT_ABOVE - EYES_OPEN_BELOW)).clamp(0, 1)
    eyes = functional.binary_cross_entropy_with_logits(scores[:, -1], shut, pos_weight=torch.tensor(SHUT_EYES_WEIGHT))
    return (
        functional.cross_entropy(scores[:, :-1], acts, label_smoothing=0.005)
        + 1.5 * functional.binary_cross_entropy(distress, distress_of_acts[acts].clamp(0, 1))
        + eyes / 2
    )
