"""The compact network. It tells apart every act that the simulator knows, and sums them into expressions."""

from copy import deepcopy
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.arrays import Floats
from recognition.faces.frontal import SIZE
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.simulation.acts import CONTORTION, expression_of
from recognition.training.descent import convolutions
from recognition.training.examples import ACTS

MARGIN = 8
"""Columns at each side, which hold more hair and pillow than face."""
CHANGE_UNIT_MM = 2
HALF = SIZE // 2 - MARGIN
IS_DISTRESS = torch.tensor([name in USUAL_DISTRESS for name in EXPRESSIONS])
CONTORTION_IS_DISTRESS = 0.65
PRIORS = {"pain": 1.5, "happy": 1.5, "squint": 3, "concentrate": 1.5, "anger": 0.6, CONTORTION: 0.4}
"""An act's weight in a reading, against its share of the examples. Most false distress is a squint, or faint anger."""


def _expressions_of(act: str) -> Tensor:
    """A face that has no name is distress more often than not, but too seldom to say so: its reading is `uncertain`."""
    if act == CONTORTION:
        distress, calm = CONTORTION_IS_DISTRESS, 1 - CONTORTION_IS_DISTRESS
        return torch.where(IS_DISTRESS, distress / IS_DISTRESS.sum(), calm / (~IS_DISTRESS).sum())
    return torch.tensor([float(name == expression_of(act)) for name in EXPRESSIONS])


ACTS_TO_EXPRESSIONS = torch.stack([_expressions_of(act) for act in ACTS])
LOG_PRIORS = torch.tensor([PRIORS.get(act, 1.0) for act in ACTS]).log()


class ExpressionNetwork(nn.Module):
    """Takes (n, 2, 64, 64): a face and its resting face, NaN where unknown.

    Gives the probability of each of `EXPRESSIONS`, and then that the eyes are closed.
    """

    def __init__(self, average_face_mm: Floats) -> None:
        super().__init__()
        self.average_mm = torch.from_numpy(average_face_mm)
        self.temperatures = torch.ones(2)  # Without and with a resting face.
        self.log_priors, self.acts_to_expressions = LOG_PRIORS, ACTS_TO_EXPRESSIONS
        self.body = convolutions(12, (32, 2), (48, 2), (64, 1), (64, 2), (96, 1), (96, 2))
        self.places = nn.Parameter(torch.zeros(32, SIZE // 2, HALF // 2))  # So that a brow is not taken for a lip.
        self.head = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(96 * 4 * 2, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(),
            nn.Linear(128, len(ACTS) + 1),
        )

    def with_more_classes(self, likeness: Tensor) -> Self:
        """A copy with one more class for each row of (classes, acts) shares. It starts out as that blend of acts."""
        network, more = deepcopy(self), len(likeness)
        network.log_priors = functional.pad(self.log_priors, (0, more))
        network.acts_to_expressions = torch.block_diag(self.acts_to_expressions, torch.eye(more))  # type: ignore[no-untyped-call]
        for name, rows in self.head[-1].state_dict().items():
            setattr(network.head[-1], name, nn.Parameter(torch.cat([rows[:-1], likeness @ rows[:-1], rows[-1:]])))
        return network

    def differences(self, pairs_mm: Tensor) -> Tensor:
        """How the face differs from the average and from its own rest, each in units of its usual size."""
        faces_mm, resting_mm = pairs_mm[:, 0], pairs_mm[:, 1]
        return torch.stack([(faces_mm - self.average_mm) / 8, (faces_mm - resting_mm) / CHANGE_UNIT_MM], 1)

    def scores(self, differences: Tensor) -> Tensor:
        """One for each of `ACTS`, then the log odds of closed eyes."""
        differences = differences[..., MARGIN:-MARGIN]
        known = differences.nan_to_num(0)
        known = known / (1 + known.abs() / 6)  # Squeezed, so that hair or a hand does not drown the skin.
        # Skin that moves up or down changes height by the slope times the distance, so their product shows the motion.
        halfway_mm = differences[:, :1] * 8 + self.average_mm[:, MARGIN:-MARGIN] - differences[:, 1:]
        rise_mm = (halfway_mm[:, :, 2:] - halfway_mm[:, :, :-2]).nan_to_num(0)
        slope = functional.pad(rise_mm.clamp(-8, 8) / 4, (0, 0, 1, 1))
        maps = torch.cat([known, (differences * 0).nan_to_num(1), slope, slope * known[:, 1:]], 1)
        # Folded down the middle: each filter then sees the same spot on both sides, at half the cost.
        folded = torch.cat([maps[..., :HALF], maps[..., HALF:].flip(3)], 1)
        features = self.body[0](folded.contiguous(memory_format=torch.channels_last)) + self.places
        scores: Tensor = self.head(self.body[1:](features))
        return scores.float()

    def mirrored_scores(self, pairs_mm: Tensor) -> Tensor:
        differences = self.differences(pairs_mm)
        return (self.scores(differences) + self.scores(differences.flip(3))) / 2

    def expressions(self, scores: Tensor) -> Tensor:
        return (scores[:, :-1] + self.log_priors).softmax(1) @ self.acts_to_expressions

    def forward(self, pairs_mm: Tensor) -> Tensor:
        has_resting = (~pairs_mm[:, 1].isnan()).float().amax((1, 2)).long()
        scores = self.mirrored_scores(pairs_mm) / self.temperatures[has_resting, None]
        return torch.cat([self.expressions(scores), scores[:, -1:].sigmoid()], 1)
