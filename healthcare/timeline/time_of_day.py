"""Whether distress keeps to a time of day: on most days, or for a run of them. Pure: values in, values out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import ENOUGH_OF_AN_HOUR, HOURS, Hours

FEWEST_DAYS = 5
LENGTHS_H = range(1, 11)
TIMES_THE_REST, MORE_THAN_THE_REST = 1.5, 0.03
ON_SHARE_OF_DAYS = 0.75
MANY_DAYS = 14
"""Fewer are often a little higher by chance, so then each counts only if it is `TIMES_THE_REST`."""
STANDARD_ERRORS = 4.5
"""Thousands of runs and windows are tried, so the best must stand this far above the other days."""
LATEST_DAYS, EARLIER_EDGES = 30, 12
"""A run may start or end on any of the latest days, and before those on so many that are evenly spaced."""

_WINDOWS = [(start, length) for length in LENGTHS_H for start in HOURS]
_INSIDE = np.array([[(hour - start) % len(HOURS) < length for hour in HOURS] for start, length in _WINDOWS], float)

Array = NDArray[np.float64]
Counts = Array
"""Shape (2, days, hours): readable slots, then negative ones."""


@dataclass(frozen=True)
class HardHours:
    starts: int
    ends: int
    """Hours on the wall. The end is not included, and may be on the next day."""
    share: float
    other_share: float

    @property
    def hours(self) -> set[int]:
        return {(self.starts + each) % len(HOURS) for each in range((self.ends - self.starts) % len(HOURS))}


@dataclass(frozen=True)
class HardRun:
    """Days on which some hours were harder than on the other days."""

    first: date
    last: date
    hard: HardHours
    share_on_other_days: float


def by_hour(days: Iterable[Period]) -> Hours:
    hours = [day.hours for day in days if day.hours] or [Hours()]
    return Hours(*([sum(counts) for counts in zip(*each, strict=True)] for each in _both(hours)))


def what_stands_out(days: Iterable[Period]) -> tuple[HardHours | None, HardRun | None]:
    """On most of the days, and in a run of them. Hours that a run explains are not also said of all."""
    read = {day.date: day.hours for day in days if day.hours and max(day.hours.readable) >= ENOUGH_OF_AN_HOUR}
    slots = chain.from_iterable(chain(*_both(list(read.values()))))
    counts = np.fromiter(slots, float).reshape(2, len(read), len(HOURS))
    always, run = _hardest_hours(counts), _hardest_run(counts, list(read))
    return None if always and run and always.hours & run.hard.hours else always, run


def _hardest_hours(counts: Counts) -> HardHours | None:
    """The hours in a row that differ most from the rest, if they are well above them, and are so on most days."""
    inside, outside = counts.sum(axis=1) @ _INSIDE.T, counts.sum(axis=1) @ (1 - _INSIDE.T)
    best = int(np.argmax((_share(inside) - _share(outside)) * np.sqrt(inside[0] * outside[0])))
    return _standing_out(counts, best, fewest_days=FEWEST_DAYS)


def _hardest_run(counts: Counts, dates: Sequence[date]) -> HardRun | None:
    """The days and hours that differ most from the other days, if chance would seldom do that."""
    if len(dates) < 2 * FEWEST_DAYS:
        return None
    score, first, end, window = _best_run(counts)
    if score < STANDARD_ERRORS or not (hard := _standing_out(counts[:, first:end], window, fewest_days=3)):
        return None
    otherwise = float(_share(np.delete(counts, slice(first, end), axis=1).sum(axis=1) @ _INSIDE[window]))
    return HardRun(dates[first], dates[end - 1], hard, otherwise) if _is_well_above(hard.share, otherwise) else None


def _best_run(counts: Counts) -> tuple[float, int, int, int]:
    """By how many standard errors a window rose above the rest of the day; the first day, the end, and the window."""
    days, seen = counts.shape[1], (counts[0] >= ENOUGH_OF_AN_HOUR).astype(float)
    latest = max(0, days - LATEST_DAYS)
    edges = np.union1d(np.linspace(0, latest, EARLIER_EDGES).astype(int), range(latest, days + 1))
    levels = _levels(counts, seen)
    # Both are (edges, windows), and add up the days before each edge. A weight is what an excess would vary by.
    excess = np.pad(levels.cumsum(axis=0), ((1, 0), (0, 0)))[edges] @ _INSIDE.T
    weights = np.pad([_weights(seen[a:b]) for a, b in pairwise(edges)], ((1, 0), (0, 0))).cumsum(axis=0)
    whole = np.maximum(weights[-1], 1e-9)
    excess -= weights * excess[-1] / whole
    variances = _variances(levels, whole)

    def best_from(edge: int) -> tuple[float, int, int, int]:
        lengths = edges - edges[edge]
        ends = np.flatnonzero((lengths >= FEWEST_DAYS) & (lengths <= days - FEWEST_DAYS))
        weight = weights[ends] - weights[edge]
        scores = (excess[ends] - excess[edge]) / np.sqrt(np.maximum(variances * weight * (1 - weight / whole), 1e-9))
        end, window = divmod(int(scores.argmax()), len(_WINDOWS))
        return float(scores[end, window]), int(edges[edge]), int(edges[ends[end]]), window

    return max(map(best_from, np.flatnonzero(edges <= days - FEWEST_DAYS)))


def _levels(counts: Counts, seen: Array) -> Array:
    """Shape (days, hours): the root of each share, less what its day and its hour have in common. Unseen, it is 0."""

    def less_the_mean(levels: Array, axis: int) -> Array:
        means = levels.sum(axis, keepdims=True) / np.maximum(seen.sum(axis, keepdims=True), 1)
        return np.asarray(levels - seen * means)

    levels = less_the_mean(seen * np.sqrt(_share(counts)), axis=1)
    cap = max(0.1, 3 * float(np.median(np.abs(levels[seen > 0]))))  # Or two bad spells would outweigh a bad week.
    return less_the_mean(less_the_mean(np.minimum(levels, cap), axis=0), axis=1)


def _weights(seen: Array) -> Array:
    """For each window: the hours seen inside, times the share of the day's that were outside, summed over days."""
    inside = seen @ _INSIDE.T
    return np.asarray(inside.sum(axis=0) - (1 / seen.sum(axis=1)) @ inside**2)


def _variances(levels: Array, weights: Array) -> Array:
    """For each window, from how all of its length vary between one day and the next. A lasting change adds little."""
    steps = np.diff(levels, axis=0)
    squares = (_INSIDE @ (steps.T @ steps) * _INSIDE).sum(axis=1) * len(levels) / len(steps)
    squares, weights = (each.reshape(len(LENGTHS_H), len(HOURS)).sum(axis=1) for each in (squares, weights))
    return np.repeat(squares / (2 * weights), len(HOURS))


def _standing_out(counts: Counts, window: int, *, fewest_days: int) -> HardHours | None:
    inside, outside = counts @ _INSIDE[window], counts @ (1 - _INSIDE[window])
    both_read = np.minimum(inside[0], outside[0]) >= ENOUGH_OF_AN_HOUR
    times = TIMES_THE_REST if both_read.sum() < MANY_DAYS else 1
    higher = (_share(inside) > times * _share(outside))[both_read]
    share, other_share = float(_share(inside.sum(axis=1))), float(_share(outside.sum(axis=1)))
    if not _is_well_above(share, other_share) or len(higher) < fewest_days or higher.mean() < ON_SHARE_OF_DAYS:
        return None
    start, length = _WINDOWS[window]
    return HardHours(start, (start + length) % len(HOURS), share, other_share)


def _is_well_above(share: float, other: float) -> bool:
    return share >= max(TIMES_THE_REST * other, other + MORE_THAN_THE_REST)


def _share(counts: Array) -> Array:
    return np.asarray(counts[1] / np.maximum(counts[0], 1))


def _both(hours: Sequence[Hours]) -> tuple[list[list[int]], list[list[int]]]:
    return [each.readable for each in hours], [each.negative for each in hours]
