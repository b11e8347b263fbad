"""What is usual for one resident, from their own earlier days. Pure: values in, values out."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean, quantiles
from typing import NamedTuple

from healthcare.timeline.rules import ENOUGH_OF_A_DAY

FEWEST_DAYS, MOST_DAYS = 14, 28
FEWEST_RECENT_DAYS, SMALLEST_SHIFT = 3, 0.02
MONTH = timedelta(days=30)


class ReadDay(NamedTuple):
    date: date
    readable: int
    negative: int
    models: frozenset[str]

    @property
    def share(self) -> float:
        return self.negative / self.readable


class Band(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Usual:
    """Where eight days in ten fall, going by the `baseline`. It is fixed, so that a slow rise climbs out of it."""

    band: Band
    baseline: Sequence[ReadDay]
    days: Sequence[ReadDay]
    """The well-read days that it applies to."""

    @property
    def days_above(self) -> int:
        return sum(day.share > self.band.high for day in self.days)

    @property
    def share(self) -> float:
        return fmean(day.share for day in self.days)

    @property
    def shift(self) -> float:
        """From the baseline's average day to that of the days that it applies to."""
        return self.share - fmean(day.share for day in self.baseline)

    @property
    def has_shifted(self) -> bool:
        """Whether their average day is now one that would have been unusual, and by enough to matter."""
        return not self.band.low <= self.share <= self.band.high and abs(self.shift) >= SMALLEST_SHIFT


def band_of(shares: Iterable[float]) -> Band:
    tenths = quantiles(shares, n=10)  # These are placed so that a further day falls outside each one time in ten.
    return Band(max(tenths[0], 0), min(tenths[-1], 1))


def baseline_days(first: date, last: date) -> tuple[date, date]:
    """The first and last day that say what is usual from `first` to `last`.

    They come before the whole month that ends on `last`. So its day, week and month agree, and a rise that began
    three weeks ago has not become usual.
    """
    until = min(first - timedelta(days=1), last - MONTH)
    return until - timedelta(days=MOST_DAYS - 1), until


def usual_since(first: date, last: date, days: Iterable[ReadDay], face_changes: Sequence[date]) -> list[Usual]:
    """One for each stretch since `first` that had the same model and resting face, once enough of it has been read.

    `days` start with the `baseline_days`. If too few of those belong to a stretch, its own first days serve.
    """
    until = baseline_days(first, last)[1]

    def method(day: ReadDay) -> object:
        return day.models, bisect_left(face_changes, day.date), bisect_right(face_changes, day.date)

    found = []
    for _, alike in groupby((day for day in days if day.readable >= ENOUGH_OF_A_DAY), method):
        stretch = list(alike)
        earlier = sum(day.date <= until for day in stretch)
        baseline = stretch[: max(earlier, FEWEST_DAYS)]
        if len(baseline) >= FEWEST_DAYS and (shown := [day for day in stretch if day.date >= first]):
            found.append(Usual(band_of(day.share for day in baseline), baseline, shown))
    return found


def at_present(today: date, days: Sequence[ReadDay], face_changes: Sequence[date]) -> Usual | None:
    """The one that the resident's month states today: that of their last well-read day."""
    read = [day for day in days if day.readable >= ENOUGH_OF_A_DAY]
    found = usual_since(today - MONTH + timedelta(days=1), today, read, face_changes)
    return found[-1] if found and found[-1].days[-1] == read[-1] else None


def lately(usual: Usual, first: date, last: date) -> Usual | None:
    """Only these days against it, if enough were read. A day that helped to set the range cannot test it."""
    days = [day for day in usual.days if first <= day.date <= last and day.date > usual.baseline[-1].date]
    return replace(usual, days=days) if len(days) >= FEWEST_RECENT_DAYS else None
