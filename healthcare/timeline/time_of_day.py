"""Whether distress keeps to a time of day: on most days, or for a run of them. Pure: values in, values out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import ENOUGH_OF_AN_HOUR, HOURS, Hours

FEWEST_DAYS = 5
LENGTHS_H = range(1, 11)
TIMES_THE_REST, MORE_THAN_THE_REST = 1.5, 0.03
ON_SHARE_OF_DAYS = 0.75
MANY_DAYS = 14
"""Fewer are often a little higher by chance, so then each counts only if it is well above."""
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


@dataclass(frozen=True)
class DaysByHour:
    """A year has 17,000 counts, so the heat map, its table and its sentence share one array."""

    dates: Sequence[date]
    counts: Counts

    @classmethod
    def of(cls, days: Sequence[Period]) -> "DaysByHour":
        hours = [day.hours or Hours() for day in days]
        slots = chain(*(each.readable for each in hours), *(each.negative for each in hours))
        return cls([day.date for day in days], np.fromiter(slots, float).reshape(2, len(days), len(HOURS)))

    @property
    def total(self) -> Hours:
        return Hours(*self.counts.sum(axis=1).astype(int).tolist())

    def joined(self) -> "DaysByHour":
        """As one day."""
        return DaysByHour(self.dates[:1], self.counts.sum(axis=1, keepdims=True))

    @property
    def percents(self) -> list[list[int | None]]:
        """By hour, then day. An hour that was hardly seen is left blank."""
        readable, negative = self.counts
        percents = np.rint(100 * negative / np.maximum(readable, 1)).astype(int).astype(object)
        percents[readable < ENOUGH_OF_AN_HOUR] = None
        by_hour: list[list[int | None]] = percents.T.tolist()
        return by_hour


def what_stands_out(days: DaysByHour) -> tuple[HardHours | None, HardRun | None]:
    """On most of the days, and in a run of them. Hours that a run explains are not also said of all."""
    is_read = (days.counts[0] >= ENOUGH_OF_AN_HOUR).any(axis=1)
    counts = days.counts[:, is_read]
    always, run = _hardest_hours(counts), _hardest_run(counts, list(compress(days.dates, is_read)))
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
    if score < STANDARD_ERRORS or not (
        hard := _standing_out(counts[:, first:end], window, fewest_days=FEWEST_DAYS - 1)
    ):
        return None
    otherwise = float(_share(np.delete(counts, slice(first, end), axis=1).sum(axis=1) @ _INSIDE[window]))
    return HardRun(dates[first], dates[end - 1], hard, otherwise) if hard.share >= _well_above(otherwise) else None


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

    return max(map(best_from, np.flatnonzero(edges <= days - FEWEST_DAYS).tolist()))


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
    shares, others = _share(inside)[both_read], _share(outside)[both_read]
    higher = shares >= _well_above(others) if len(shares) < MANY_DAYS else shares > others
    share, other_share = float(_share(inside.sum(axis=1))), float(_share(outside.sum(axis=1)))
    if share < _well_above(other_share) or len(higher) < fewest_days or higher.mean() < ON_SHARE_OF_DAYS:
        return None
    start, length = _WINDOWS[window]
    return HardHours(start, (start + length) % len(HOURS), share, other_share)


def _well_above(share: Array | float) -> Array:
    return np.asarray(np.maximum(TIMES_THE_REST * share, share + MORE_THAN_THE_REST))


def _share(counts: Array) -> Array:
    return np.asarray(counts[1] / np.maximum(counts[0], 1))
