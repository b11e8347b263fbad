"""Simulated residents whose true change is known, for judging the before-and-after."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, timedelta
from typing import NamedTuple

import numpy as np

import harness.database  # noqa: F401  # It sets Django up.
from healthcare.timeline.comparison import Comparison, compare
from healthcare.timeline.ranges import Period, Range, Step
from healthcare.timeline.rules import Hours, Tally, day_bounds

PIVOT = date(2026, 12, 1)
_HOURS = np.arange(24)
_TRUE_SHARES = np.where(_HOURS >= 16, 0.2, 0.06)
_DAYS_VARY_BY = 0.35


class World(NamedTuple):
    days_before: int
    days_after: int
    correlation: float
    """Of one day's mood with the next."""
    effect: float
    """What the change multiplies the negative share by."""


def trials(world: World, count: int) -> Iterator[tuple[Comparison, float]]:
    """Each comparison that was not declined, with the true difference over its hours."""
    chance = np.random.default_rng(1)
    for _ in range(count):
        days = list(_days(world, chance))
        if isinstance(result := compare(Range(UTC, Step.DAY, days, []), PIVOT), Comparison):
            before, after = (
                np.mean([day.hours.readable for day in days if day.hours and day.date in side.days], axis=0)
                for side in (result.before, result.after)
            )
            share = np.average(_TRUE_SHARES[result.hours], weights=np.minimum(before, after)[result.hours])
            yield result, float((world.effect - 1) * share)


def tally_of(readable: int, negative: int, model: str = "m-1") -> Tally:
    return Tally(
        +Counter(sad=negative, neutral=readable - negative), models=+Counter({model: readable}), negative=negative
    )


def counted(offset: int, readable: list[int], negative: list[int], model: str = "m-1") -> Period:
    """The day that is `offset` days after the pivot, from its slots by the hour."""
    day, tally = PIVOT + timedelta(days=offset), tally_of(sum(readable), sum(negative), model)
    return Period(day, *day_bounds(day, UTC), timedelta(days=1), tally, Hours(readable, negative))


def _days(world: World, chance: np.random.Generator) -> Iterator[Period]:
    """Skewed days that resemble the day before, worse evenings, moods that last an hour, and patchy coverage."""
    mood = chance.normal()
    for offset in range(-world.days_before, world.days_after + 1):
        mood = world.correlation * mood + np.sqrt(1 - world.correlation**2) * chance.normal()
        seen = (_HOURS >= 7) & (_HOURS < 21) & (chance.random(24) < 0.7) & (chance.random() < 0.93)
        readable = seen * chance.integers(20, 360, 24)
        level = np.exp(_DAYS_VARY_BY * mood - _DAYS_VARY_BY**2 / 2) * chance.gamma(4, 1 / 4, 24)
        shares = _TRUE_SHARES * level * (world.effect if offset > 0 else 1)
        yield counted(offset, readable.tolist(), chance.binomial(readable, shares.clip(0, 1)).tolist())
