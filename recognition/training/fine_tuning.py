"""Fine-tuning the shipped network on labelled recordings.

Half of each batch is the recordings. The other half is the rehearsal's faces, which the new network must read as the
shipped one does. Those get the noise of the recordings' sensor too, or it would learn that only simulated faces show
the expressions that the recordings lack. Some are still lost, so the shipped network stays on as a `Backstop`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, ClassVar

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field, PositiveInt
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn import functional

from recognition.classifiers.method import FaceKind
from recognition.classifiers.network import KIND
from recognition.evaluation.cross_validation import Protocol
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.faces.frontal import mean_face
from recognition.model_file import SHIPPED, Manifest, ModelFile
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.training.augmentation import disturb, reshaped
from recognition.training.backstop import Backstop
from recognition.training.descent import descend, to_onnx
from recognition.training.expression_network import CHANGE_UNIT_MM, ExpressionNetwork
from recognition.training.rehearsal import Rehearsal
from recognition.training.reopening import reopen
from recognition.training.variations import Variations

BATCH = 32
VARIED = 20
"""How many of a batch's recordings are replaced by variations of them."""
MOST_SOFTENING = 8


@dataclass(frozen=True)
class CrossValidated:
    """What each clip was given by a network that never saw its fold, calibrated."""

    outcome: Outcome
    temperatures: Tensor


class FineTuning(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    reads: ClassVar[FaceKind] = "depth"

    passes: PositiveInt = 40
    """How often it sees each clip, on average."""
    max_updates: PositiveInt = 600
    rate: Annotated[float, Field(gt=0, le=0.01)] = 3e-4
    rehearsal: Annotated[float, Field(ge=0, le=100)] = 1
    """The weight of the rehearsal's faces, against that of the recordings."""

    def cross_validate(self, dataset: Dataset, protocol: Protocol) -> CrossValidated:
        folds, pairs_mm = protocol.parts(dataset), _pairs_mm(dataset)
        classes, start = classes_for(dataset), _start(pairs_mm, _targets(dataset))
        scores = torch.empty(2, len(dataset), len(start.log_priors) + 1)
        for number, (training, test) in enumerate(folds, 1):
            task = f"Testing {KIND}, fold {number} of {len(folds)} by {protocol.split}"
            network = self._fit(dataset[training], protocol.seed, task)
            for index, shown in enumerate([_alone(pairs_mm[test]), pairs_mm[test]]):
                scores[index, test] = _in_batches(network.mirrored_scores, shown)
        targets = _targets(dataset)
        temperatures = start.temperatures.clone()
        used = 1 + (dataset.resting_mm is not None)
        for index in range(used):
            temperatures[index] *= _softening(start, scores[index] / temperatures[index], targets)
        shipped = _in_batches(_shipped(), pairs_mm)[:, :-1]
        tuned = start.expressions(scores[used - 1] / temperatures[used - 1])
        chances = _backed(start, dataset).choose(tuned, shipped).numpy()
        return CrossValidated(Outcome(dataset, np.array(classes), chances), temperatures)

    def train(self, tested: CrossValidated, seed: int, other_distress: tuple[str, ...] = ()) -> ModelFile:
        """Fit on the whole data set that was cross-validated, with the calibration found there."""
        dataset = tested.outcome.dataset
        network, classes = self._fit(dataset, seed, "Training on everyone"), classes_for(dataset)
        network.temperatures = tested.temperatures
        distress = tuple(name for name in classes if name in (*USUAL_DISTRESS, *other_distress))
        manifest = Manifest(kind=KIND, name="network-tuned", classes=classes, distress=distress)
        return ModelFile(manifest, {"onnx": to_onnx(_backed(network, dataset), _pairs_mm(dataset[np.arange(1)]))})

    def _fit(self, dataset: Dataset, seed: int, task: str) -> ExpressionNetwork:
        own_mm, targets, practice_mm = _pairs_mm(dataset), _targets(dataset), _practice_mm()
        teacher, network = _shipped(), _start(own_mm, targets)
        variations = Variations(own_mm, targets, targets == EXPRESSIONS.index("neutral"))
        shares = torch.bincount(targets)[targets] ** -0.5  # Rare labels are drawn more often.
        temperature = teacher.temperatures[1]

        def next_loss() -> Tensor:
            own = torch.multinomial(shares, BATCH, replacement=True)
            batches_mm = own_mm[own], practice_mm[torch.randint(len(practice_mm), (BATCH,))]
            with torch.autocast("cpu", enabled=False):
                if dataset.resting_mm is not None:
                    batches_mm[0][-VARIED:] = variations.like(own[-VARIED:], batches_mm[1][:VARIED, 1])
                for pairs_mm in batches_mm:
                    disturb(pairs_mm)
                differences = reshaped(teacher.differences(torch.cat(batches_mm)))
            with torch.no_grad():
                wanted = teacher.scores(differences[BATCH:]) / temperature
            differences[BATCH::2, 1] += variations.noise_mm(BATCH // 2) / CHANGE_UNIT_MM
            scores = network.scores(differences) / temperature
            with torch.autocast("cpu", enabled=False):
                learning = functional.nll_loss((network.expressions(scores[:BATCH]) + 1e-4).log(), targets[own])
                return learning + self.rehearsal * _forgetting(scores[BATCH:], wanted)

        updates = min(math.ceil(self.passes * len(dataset) / BATCH), self.max_updates)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            descend(network, next_loss, updates, task, rate=self.rate, from_scratch=False)
        return network


def classes_for(dataset: Dataset) -> tuple[str, ...]:
    """The shipped network's, then any labels that are new to it."""
    return (*EXPRESSIONS, *(name for name in dataset.classes.tolist() if name not in EXPRESSIONS))


@cache
def _shipped() -> ExpressionNetwork:
    return reopen(ModelFile.load(SHIPPED / "network.npz"))


@torch.no_grad()
def _start(pairs_mm: Tensor, targets: Tensor) -> ExpressionNetwork:
    """A copy of the shipped network. Each new label starts out as the acts that its clips are now taken for."""
    shipped, new_labels = _shipped(), range(len(EXPRESSIONS), int(targets.max()) + 1)
    likeness = torch.empty(len(new_labels), len(shipped.log_priors))
    for row, label in enumerate(new_labels):
        scores = _in_batches(shipped.mirrored_scores, pairs_mm[targets == label])
        likeness[row] = scores[:, :-1].softmax(1).mean(0)
    return shipped.with_more_classes(likeness)


def _backed(network: ExpressionNetwork, dataset: Dataset) -> Backstop:
    return Backstop(network, _shipped(), dataset.classes.tolist()).eval()


@cache
def _practice_mm() -> Tensor:
    return _pairs_mm(Rehearsal.load().practice)


def _pairs_mm(dataset: Dataset) -> Tensor:
    faces_mm = np.array([mean_face(clip) for clip in dataset.faces])
    resting_mm = np.full_like(faces_mm, np.nan) if dataset.resting_mm is None else dataset.resting_mm
    return torch.from_numpy(np.stack([faces_mm, resting_mm], axis=1))


@torch.no_grad()
def _in_batches(read: Callable[[Tensor], Tensor], pairs_mm: Tensor) -> Tensor:
    return torch.cat([read(part) for part in torch.split(pairs_mm, BATCH)])


def _alone(pairs_mm: Tensor) -> Tensor:
    return pairs_mm * torch.tensor([1, torch.nan])[:, None, None]


def _targets(dataset: Dataset) -> Tensor:
    return torch.tensor(list(map(classes_for(dataset).index, dataset.expressions)))


def _forgetting(scores: Tensor, wanted: Tensor) -> Tensor:
    """The rehearsal shows none of the new labels."""
    shares = functional.pad(wanted[:, :-1].softmax(1), (0, scores.shape[1] - wanted.shape[1]))
    acts = functional.cross_entropy(scores[:, :-1], shares)
    return acts + functional.binary_cross_entropy_with_logits(scores[:, -1], wanted[:, -1].sigmoid())


def _softening(network: ExpressionNetwork, scores: Tensor, targets: Tensor) -> float:
    """The divisor under which the true classes are likeliest. Recordings are narrower than life, so it is 1 or more."""

    def loss(divisor: float) -> float:
        return float(functional.nll_loss((network.expressions(scores / divisor) + 1e-9).log(), targets))

    return float(minimize_scalar(loss, bounds=(1, MOST_SOFTENING), method="bounded").x)
