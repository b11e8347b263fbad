"""What keeps a fine-tuned network from forgetting: where the recordings taught it nothing, the shipped one decides."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.classifiers.verdict import SURE_OF_DISTRESS
from recognition.reading import EXPRESSIONS
from recognition.training.expression_network import IS_DISTRESS, ExpressionNetwork


class Backstop(nn.Module):
    """Answers as `tuned` does, unless `shipped` reads a kind of distress that is not among the `taught` labels.

    The eyes are always the shipped network's, since recordings do not label them.
    """

    def __init__(self, tuned: ExpressionNetwork, shipped: ExpressionNetwork, taught: list[str]) -> None:
        super().__init__()
        self.tuned, self.shipped = tuned, shipped
        self.untaught = torch.tensor([float(name not in taught) for name in EXPRESSIONS])
        self.new_classes = len(set(taught) - set(EXPRESSIONS))

    def forward(self, pairs_mm: Tensor) -> Tensor:
        shipped = self.shipped(pairs_mm)
        return torch.cat([self.choose(self.tuned(pairs_mm)[:, :-1], shipped[:, :-1]), shipped[:, -1:]], 1)

    def choose(self, tuned: Tensor, shipped: Tensor) -> Tensor:
        """Both are (n, classes) probabilities. The tuned network may have more classes."""
        distress = shipped * IS_DISTRESS
        stands = (distress.sum(1) >= SURE_OF_DISTRESS) & (self.untaught[distress.argmax(1)] > 0)
        return torch.where(stands[:, None], functional.pad(shipped, (0, self.new_classes)), tuned)
