"""Training the finder: a quick screen, a thorough judge, and the average face that heads are first aligned to."""

import math

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from recognition.arrays import Floats, Integers
from recognition.faces import glimpses
from recognition.faces.frontal import frontal_view, mean_face
from recognition.faces.surface import surface_around
from recognition.model_file import Manifest, ModelFile
from recognition.runtime import Network, Onnx
from recognition.simulation.studio import Shot, Studio, film
from recognition.training.descent import convolutions, descend, to_onnx
from recognition.training.parallel import simulate
from recognition.training.scenes import labelled_glimpses

AVERAGED_PEOPLE = 300
PLAIN_ROOMS, DECEPTIVE_ROOMS = 4000, 16_000
SCREEN_STEPS, JUDGE_STEPS = 12_000, 20_000
BATCH = 128
MIRRORED = [glimpses.CENTRE.start, glimpses.NOSE.start, glimpses.UP.start, glimpses.OUT.start]


class Looker(nn.Module):
    def __init__(self, size: int, hidden: int, *layers: tuple[int, int]) -> None:
        super().__init__()
        self.size = size
        cells = size // int(np.prod([stride for _, stride in layers]))
        self.body = convolutions(4, *layers)
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(layers[-1][0] * cells**2, hidden), nn.ReLU())
        self.answer = nn.Linear(hidden, glimpses.ANSWERS)

    def forward(self, seen: Tensor) -> Tensor:
        seen = seen.float()[:, None]
        measured, outside = (seen > glimpses.OUTSIDE).float(), (seen == glimpses.OUTSIDE).float()
        channels = [seen / 64, (seen / 20).clamp(-2, 2) * measured, 1 - measured - outside, outside]
        features = self.head(self.body(torch.cat(channels, 1).contiguous(memory_format=torch.channels_last)))
        with torch.autocast("cpu", enabled=False):
            answers: Tensor = self.answer(features.float())
        return answers


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of examples and of steps."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    average_face_mm = average_face(studio, seed, math.ceil(AVERAGED_PEOPLE * effort))

    def rooms(count: int, stream: int, screen: Network | None) -> list[tuple[Integers, Floats]]:
        count = math.ceil(count * effort)
        return simulate(lambda rng, _: labelled_glimpses(rng, studio, screen), count, stream, "Simulating rooms")

    def train(network: Looker, examples: list[tuple[Integers, Floats]], steps: int, pose_weight: float) -> Onnx:
        seen, answers = (np.concatenate(column) for column in zip(*examples, strict=True))
        stride = glimpses.SIZE // network.size
        return _train(rng, network, seen[:, ::stride, ::stride], answers, math.ceil(steps * effort), pose_weight)

    # Most things are plainly not heads. A first screen picks out those that are worth learning from.
    screen = Looker(glimpses.SIZE // 2, 64, (16, 2), (16, 2), (32, 2), (32, 1))
    plain = rooms(PLAIN_ROOMS, 2 * seed, None)
    examples = plain + rooms(DECEPTIVE_ROOMS, 2 * seed + 1, Network(train(screen, plain, SCREEN_STEPS // 3, 0.1)))
    judge = Looker(glimpses.SIZE, 192, (16, 2), (32, 2), (48, 1), (64, 2), (64, 1), (96, 2))
    arrays = {"screen": train(screen, examples, SCREEN_STEPS, 0.1), "judge": train(judge, examples, JUDGE_STEPS, 1)}
    return ModelFile(Manifest(kind="finder", name="finder"), arrays | {"average_face_mm": average_face_mm})


def average_face(studio: Studio, seed: int, people: int) -> Floats:
    def face(rng: Generator, number: int) -> Floats:
        take = film(rng, studio.person(number), Shot(frames=1, close_up=True))
        return frontal_view(surface_around(take.clip.frames_mm, take.clip.intrinsics, take.pose), take.pose)

    faces = np.stack(simulate(face, people, seed, "Averaging faces"))
    faces = np.concatenate([faces, faces[..., ::-1]])
    return np.where(np.isfinite(faces).mean(axis=0) > 0.5, mean_face(faces), np.float32(np.nan))


def _train(rng: Generator, network: Looker, seen: Integers, answers: Floats, steps: int, pose_weight: float) -> Onnx:
    is_head, is_other = answers[:, glimpses.IS_HEAD] == 1, answers[:, glimpses.IS_HEAD] == 0
    odds = is_head / is_head.sum() + is_other / is_other.sum()
    batches = iter(rng.choice(len(seen), (steps, BATCH), p=odds / odds.sum()))

    def next_loss() -> Tensor:
        chosen = next(batches)
        batch, wanted = seen[chosen], answers[chosen]
        batch[::2] = batch[::2, :, ::-1]
        wanted[::2, MIRRORED] *= -1
        given, target = network(torch.from_numpy(batch)), torch.from_numpy(wanted)
        known, target = target.isfinite(), target.nan_to_num()
        verdicts = functional.binary_cross_entropy_with_logits(given[:, :2], target[:, :2], reduction="none")
        measures = functional.smooth_l1_loss(given[:, 2:], target[:, 2:], reduction="none", beta=0.05)
        return (torch.cat([3 * verdicts, pose_weight * measures], 1) * known).sum(1).mean()

    descend(network, next_loss, steps, "Training the finder")
    return to_onnx(network, torch.from_numpy(seen[:2].copy()))
