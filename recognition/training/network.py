"""Training the compact network."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from recognition.arrays import Floats, Integers
from recognition.classifiers.network import KIND
from recognition.faces.alignment import Target
from recognition.faces.finder import Finder
from recognition.faces.frontal import SIZE, mean_face
from recognition.model_file import Manifest, ModelFile
from recognition.reading import EXPRESSIONS
from recognition.simulation.studio import Studio
from recognition.training.descent import convolutions, descend, to_onnx
from recognition.training.parallel import simulate
from recognition.training.sittings import sit
from recognition.training.temperature import fit_temperature

PEOPLE, CLIPS_EACH = 6000, 20
CALIBRATION_SHARE = 0.04
STEPS, BATCH = 13_000, 128
CHANGES_GLASSES_ONE_IN = 7
WITHOUT_RESTING_SHARE, WRONG_RESTING_SHARE = 0.2, 0.06


@dataclass(frozen=True, eq=False)
class Examples:
    faces_mm: Floats
    resting_mm: Floats
    people: Integers
    """Each face's row in `resting_mm`."""
    labels: Integers

    @classmethod
    def simulate(cls, studio: Studio, average: Target, people: int, seed: int) -> Self:
        def one(rng: Generator, number: int) -> tuple[Floats, Floats, list[int]]:
            person = studio.person(number)
            earlier = person.with_glasses_on_or_off(rng) if number % CHANGES_GLASSES_ONE_IN == 0 else None
            sitting = sit(rng, person, average, CLIPS_EACH, earlier=earlier)
            faces_mm = np.array([mean_face(clip) for clip in sitting.clips_mm], np.float16).reshape(-1, SIZE, SIZE)
            return faces_mm, sitting.resting_mm, [EXPRESSIONS.index(name) for name in sitting.expressions]

        faces, resting, labels = zip(*simulate(one, people, seed, "Simulating people"), strict=True)
        owners = np.repeat(np.arange(people), [len(own) for own in labels])
        return cls(np.concatenate(faces), np.stack(resting), owners, np.concatenate(labels).astype(int))

    def pairs(self, chosen: Integers) -> Tensor:
        return torch.from_numpy(np.stack([self.faces_mm[chosen], self.resting_mm[self.people[chosen]]], axis=1))


class ExpressionNetwork(nn.Module):
    """Takes (n, 2, 64, 64): a face and its resting face, NaN where unknown. Gives probabilities."""

    def __init__(self, average_face_mm: Floats) -> None:
        super().__init__()
        self.average_mm = torch.from_numpy(average_face_mm)
        self.temperatures = torch.ones(2)  # Without and with a resting face.
        self.body = convolutions(4, (16, 2), (32, 2), (64, 1), (64, 2), (96, 1), (96, 2))
        self.head = nn.Sequential(
            nn.Flatten(), nn.Dropout(0.2), nn.Linear(96 * 16, 128), nn.ReLU(), nn.Linear(128, len(EXPRESSIONS))
        )

    def differences(self, pairs_mm: Tensor) -> Tensor:
        """How the face differs from the average and from its own rest, each in units of its usual size."""
        faces_mm, resting_mm = pairs_mm[:, 0], pairs_mm[:, 1]
        return torch.stack([(faces_mm - self.average_mm) / 8, (faces_mm - resting_mm) / 2], 1)

    def scores(self, differences: Tensor) -> Tensor:
        # Squeezed, so that hair or a hand does not drown the skin.
        known = differences.nan_to_num(0)
        channels = torch.cat([known / (1 + known.abs() / 6), (differences * 0).nan_to_num(1)], 1)
        scores: Tensor = self.head(self.body(channels.contiguous(memory_format=torch.channels_last)))
        return scores.float()

    def mirrored_scores(self, pairs_mm: Tensor) -> Tensor:
        differences = self.differences(pairs_mm)
        return (self.scores(differences) + self.scores(differences.flip(3))) / 2

    def forward(self, pairs_mm: Tensor) -> Tensor:
        has_resting = (~pairs_mm[:, 1].isnan()).float().amax((1, 2)).long()
        return (self.mirrored_scores(pairs_mm) / self.temperatures[has_resting, None]).softmax(1)


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of examples and of steps."""
    average = Finder.load().average_face
    return fit(Examples.simulate(studio, average, math.ceil(PEOPLE * effort), seed), average.face_mm, seed, effort)


def fit(examples: Examples, average_face_mm: Floats, seed: int, effort: float) -> ModelFile:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    calibrates = examples.people <= CALIBRATION_SHARE * len(examples.resting_mm)
    teaching = np.flatnonzero(~calibrates)
    network = ExpressionNetwork(average_face_mm)

    def next_loss() -> Tensor:
        chosen = rng.choice(teaching, BATCH)
        with torch.autocast("cpu", enabled=False):
            differences = _reshaped(network.differences(_disturbed(examples.pairs(chosen))))
        labels = torch.from_numpy(examples.labels[chosen])
        return functional.cross_entropy(network.scores(differences), labels, label_smoothing=0.02)

    descend(network, next_loss, math.ceil(STEPS * effort), "Training the network")

    pairs_mm, labels = examples.pairs(np.flatnonzero(calibrates)), examples.labels[calibrates]
    alone_mm = pairs_mm * torch.tensor([1, torch.nan])[:, None, None]
    with torch.no_grad():
        for index, shown in enumerate([alone_mm, pairs_mm]):
            scores = torch.cat([network.mirrored_scores(part) for part in torch.split(shown, BATCH)])
            network.temperatures[index] = fit_temperature(scores.numpy(), labels)
    manifest = Manifest(kind=KIND, name="network", classes=EXPRESSIONS)
    return ModelFile(manifest, {"onnx": to_onnx(network, pairs_mm[:1])})


def _disturbed(pairs_mm: Tensor) -> Tensor:
    """Add errors that real clips have and the simulator may lack, and hide or swap some resting faces."""
    count = len(pairs_mm)
    for cells, size_mm in ((5, 0.9), (12, 0.6), (32, 0.6)):
        ripples = torch.randn(count, 1, cells, cells) * size_mm * torch.rand(count, 1, 1, 1) ** 2
        pairs_mm[:, :1] += functional.interpolate(ripples, SIZE, mode="bilinear")
    # Hair falls differently from one day to the next.
    for pair_mm in pairs_mm[: count // 5]:
        reach, side = (int(value) for value in torch.randint(0, 12, (2,)))
        edges = (pair_mm[side % 2, :, :reach], pair_mm[side % 2, :, SIZE - reach :], pair_mm[side % 2, : reach // 2])
        edges[side % 3].add_(5 + 20 * torch.rand(1))
    # A resting face that is not this person's must count for nothing, and not for an expression.
    wrong = torch.rand(count) < WRONG_RESTING_SHARE
    pairs_mm[wrong, 1] = pairs_mm[:, 1].roll(1, 0)[wrong]
    pairs_mm[torch.rand(count) < WITHOUT_RESTING_SHARE, 1] = torch.nan
    return pairs_mm


def _reshaped(differences: Tensor) -> Tensor:
    """Mirror, stretch and bend a face and its resting face alike, which makes another person of them."""
    count = len(differences)
    affine = torch.eye(2, 3) + torch.randn(count, 2, 3) * torch.tensor([[0.05, 0.015, 0.015], [0.015, 0.05, 0.03]])
    affine[::2, 0] *= -1
    bends = functional.interpolate(torch.randn(count, 2, 5, 5) * 0.015, SIZE, mode="bilinear").permute(0, 2, 3, 1)
    grid = functional.affine_grid(affine, list(differences.shape), align_corners=False) + bends
    return functional.grid_sample(differences, grid, "nearest", padding_mode="border", align_corners=False)
