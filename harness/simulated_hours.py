"""Simulated residents whose hard hours are known, for judging the sentence on the time of day."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from harness.simulated_changes import counted
from healthcare.timeline.ranges import Period
from healthcare.timeline.time_of_day import DaysByHour, what_stands_out

NIGHT, EVENING = (22, 23, 0, 1, 2, 3, 4, 5), (16, 17, 18, 19)
_HOURS = np.arange(24)
_DAYS_VARY_BY, _CARRIED_OVER = 0.35, 0.3


class World(NamedTuple):
    hours: Collection[int] = ()
    """Those that change. If all do, or none, no time of day stands out."""
    share: float = 0.4
    lasting_days: int = 7
    ended_days_ago: int = 0
    usual_share: float = 0.05
    hard_evenings: bool = False
    """On every day, at four times the usual share."""
    spells_a_week: float = 0
    """Each lasts one to three hours, at any time."""
    nights_seen: bool = True
    days: int = 30


def named_hours(world: World, count: int, seed: int) -> Iterator[list[set[int]]]:
    """For each resident, the hours of each pattern that Mien names."""
    chance = np.random.default_rng(seed)
    for _ in range(count):
        always, run = what_stands_out(DaysByHour.of(list(_days(world, chance))))
        yield [hard.hours for hard in (always, run.hard if run else None) if hard]


def is_right(named: list[set[int]], true: Collection[int]) -> bool:
    """Whether half or more of a pattern's hours are true ones, and it has half or more of the true ones."""
    return any(2 * len(hours.intersection(true)) >= max(len(hours), len(true)) for hours in named)


def _days(world: World, chance: np.random.Generator) -> Iterator[Period]:
    """As for the before-and-after: skewed days that resemble the day before, moods, and a third of the hours unseen."""
    mood, watched = chance.normal(), world.nights_seen | ((_HOURS >= 7) & (_HOURS < 21))
    for days_ago in reversed(range(world.days)):
        shares = world.usual_share * np.where(world.hard_evenings & np.isin(_HOURS, EVENING), 4, 1)
        if 0 <= days_ago - world.ended_days_ago < world.lasting_days:
            shares[list(world.hours)] = world.share
        mood = _CARRIED_OVER * mood + np.sqrt(1 - _CARRIED_OVER**2) * chance.normal()
        shares *= np.exp(_DAYS_VARY_BY * mood - _DAYS_VARY_BY**2 / 2) * chance.gamma(4, 1 / 4, 24)
        for start in chance.integers(24, size=chance.poisson(world.spells_a_week / 7)):
            shares[start : start + chance.integers(1, 4)] = chance.uniform(0.2, 0.8)
        readable = (watched & (chance.random(24) < 0.7) & (chance.random() < 0.93)) * chance.integers(20, 360, 24)
        yield counted(-days_ago, readable.tolist(), chance.binomial(readable, shares.clip(0, 1)).tolist())
