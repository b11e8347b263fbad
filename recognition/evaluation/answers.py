"""The final word on each clip, abstentions included: what a home would have been told."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t

from recognition.arrays import Floats, Mask
from recognition.classifiers.verdict import final_word
from recognition.evaluation.outcome import Outcome

CALM, DISTRESS, DOUBT = "calm", "distress", "in doubt"
ONE_SIDED_CONFIDENCE = 0.975


@dataclass(frozen=True)
class Answers:
    outcome: Outcome
    """Its scores are probabilities."""
    distress_classes: Collection[str]
    """The model's."""
    distress_labels: Collection[str]
    """The labels of clips that show distress."""

    @cached_property
    def words(self) -> list[tuple[str | None, float]]:
        """Each clip's expression, or None for doubt, and its probability of distress."""
        classes = self.outcome.classes.tolist()
        known = [name for name in classes if name in self.distress_classes]
        return [final_word(dict(zip(classes, row, strict=True)), known) for row in self.outcome.scores.tolist()]

    @property
    def shown(self) -> NDArray[np.str_]:
        return np.where(np.isin(self.outcome.dataset.expressions, list(self.distress_labels)), DISTRESS, CALM)

    @property
    def read(self) -> NDArray[np.str_]:
        return np.array(
            [DISTRESS if word in self.distress_classes else CALM if word else DOUBT for word, _ in self.words]
        )

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        """For calm and for distress, if any was shown: how many clips were read as each, and how many in doubt."""
        return {
            shown: {read: int(np.sum(self.read[self.shown == shown] == read)) for read in (CALM, DISTRESS, DOUBT)}
            for shown in np.unique(self.shown).tolist()
        }

    def share(self, shown: str, read: str) -> float | None:
        row = self.counts.get(shown)
        return row[read] / sum(row.values()) if row else None

    @property
    def errors(self) -> float:
        """The share of clips that were read wrongly or left in doubt, with calm and distress weighed alike."""
        return float(self._costs.sum())

    def is_better_than(self, other: "Answers") -> bool:
        """Whether it makes fewer errors on the same clips, beyond what luck in the choice of people would explain."""
        _, whose = np.unique_inverse(self.outcome.dataset.people)
        gains = np.bincount(whose, other._costs - self._costs)
        if len(gains) < 2:
            return False
        margin = t.ppf(ONE_SIDED_CONFIDENCE, len(gains) - 1) * gains.std(ddof=1) / np.sqrt(len(gains))
        return bool(gains.mean() > margin)

    @property
    def _costs(self) -> Floats:
        wrong: Mask = self.read != self.shown
        _, kind, counts = np.unique(self.shown, return_inverse=True, return_counts=True)
        return np.asarray(wrong / (counts[kind] * len(counts)))
