"""Slow change: an EWMA chart of the daily negative share, against the resident's own earlier weeks."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from math import sqrt
from statistics import fmean

WEIGHT, SIGMAS = 0.2, 3
FEWEST_DAYS, MOST_DAYS = 14, 28
NEWEST_LEFT_OUT = 7
"""Days that the average still remembers. In the baseline, they would let a slow rise raise its own limit."""
LEAST_SPREAD = 0.03
"""Without it, one bad half-hour would be a signal for someone whose days are all near zero."""
CARRIED_OVER = 0.3
"""The correlation that is assumed between one day and the next. Bad days come in runs, which widens the limit."""
ACCEPTED_AFTER = timedelta(days=MOST_DAYS)
"""A signal that lasts this long after its review is the new usual, so that a further rise can be seen."""


@dataclass(frozen=True)
class Baseline:
    share: float
    error: float
    """How far the moving average strays from it by chance, as a standard deviation."""

    @classmethod
    def of(cls, shares: list[float]) -> "Baseline":
        mean = fmean(shares)
        spread = max(LEAST_SPREAD, sqrt(sum((share - mean) ** 2 for share in shares) / (len(shares) - 1)))
        remembered = (1 - WEIGHT) * CARRIED_OVER
        variance = WEIGHT / (2 - WEIGHT) + 1 / len(shares)  # Of the average, and of the mean that it is held against.
        return cls(mean, spread * sqrt(variance * (1 + remembered) / (1 - remembered)))

    def sigmas_below(self, average: float) -> float:
        return (average - self.share) / self.error


@dataclass
class Signal:
    noticed_on: date
    baseline: Baseline
    average: float
    """At its latest or, once the signal has ended, at its highest."""
    ended_on: date | None = None


def signals(shares: Mapping[date, float], reviews: Mapping[date, date] | None = None) -> list[Signal]:
    """`shares` are of comparable days, in order. `reviews` has the day of each, by the day its signal was noticed."""
    reviews = reviews or {}
    found: list[Signal] = []
    usual: list[float] = []
    during: list[float] = []
    average = highest = next(iter(shares.values()), 0.0)
    for day, share in shares.items():
        average += WEIGHT * (share - average)
        if found and (signal := found[-1]).ended_on is None:
            during.append(share)
            signal.average, highest = average, max(highest, average)
            if signal.baseline.sigmas_below(average) < 1:
                signal.ended_on, signal.average = day, highest
            elif _has_lasted(reviews.get(signal.noticed_on), day, len(during)):
                signal.ended_on, signal.average, usual = day, highest, during
            continue
        earlier = usual[-MOST_DAYS - NEWEST_LEFT_OUT : -NEWEST_LEFT_OUT]
        if len(earlier) >= FEWEST_DAYS and (baseline := Baseline.of(earlier)).sigmas_below(average) > SIGMAS:
            found.append(Signal(day, baseline, average))
            during, highest = [share], average
        else:
            usual.append(share)
    return found


def _has_lasted(reviewed_on: date | None, day: date, days_seen: int) -> bool:
    """Counted from the review, so that a late one changes nothing that came before it."""
    return (
        reviewed_on is not None and day - reviewed_on >= ACCEPTED_AFTER and days_seen >= FEWEST_DAYS + NEWEST_LEFT_OUT
    )
