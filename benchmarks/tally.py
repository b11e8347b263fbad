"""Shares, with intervals that count people and not clips."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

RESAMPLES = 2000

Outcome = tuple[str, str, bool]
"""A figure, a person, and whether one clip of theirs counts towards it."""


class Tally:
    """Yes-or-no outcomes, by figure and person."""

    def __init__(self) -> None:
        self._counts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for figure, person, hit in outcomes:
            counts = self._counts[figure][person]
            counts[0], counts[1] = counts[0] + hit, counts[1] + 1

    def worst_person(self, figure: str) -> float:
        return round(max(hits / total for hits, total in self._counts[figure].values()), 4)

    def shares(self) -> dict[str, float]:
        return {figure: round(self._share(figure), 4) for figure in sorted(self._counts)}

    def intervals(self) -> dict[str, dict[str, object]]:
        """Each figure's 95% bootstrap interval, and the number of clips behind it."""
        rng, result = np.random.default_rng(0), {}
        for figure, people in sorted(self._counts.items()):
            counts = np.array(list(people.values()))
            hits, totals = rng.choice(counts, (RESAMPLES, len(counts))).sum(axis=1).T
            interval = np.percentile(hits / totals, [2.5, 97.5]).round(3).tolist()
            if not counts[:, 0].any():  # Resampling no hits finds none; the exact binomial bound says more.
                interval[1] = round(1 - 0.025 ** (1 / int(counts[:, 1].sum())), 3)
            result[figure] = {"interval": interval, "clips": int(counts[:, 1].sum())}
        return result

    def _share(self, figure: str) -> float:
        hits, total = np.sum(list(self._counts[figure].values()), axis=0)
        return float(hits / total)
