"""The alert rule, replayed on weeks of simulated elders as the shipped model reads them.

The rule's values were chosen on the first half of the pool. Every figure here is from the second half.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from statistics import median

import numpy as np

from benchmarks.elders import pool
from benchmarks.elders.days import A_MINUTE, Life, live
from benchmarks.elders.months import slow_change_figures
from benchmarks.elders.pilots import pilot_figures
from healthcare.alerts.replay import find_episodes, openings
from healthcare.alerts.rules import RULE, RULES, Readings, Rule
from healthcare.timeline.rules import SLOT

WEEKS = 8
START = datetime(2027, 1, 4, tzinfo=UTC)
COUNTS_FROM = 10 * A_MINUTE
REDUCED = "reduced expression"


@dataclass(frozen=True)
class Result:
    alerts: int
    false_alerts: int
    false_in_first_week: int
    episodes: int
    caught: int
    minutes_to_alert: list[float | None]
    """For each episode with 10 minutes in view, from when it was first in view. None if it was missed."""


def run(*, tiny: bool) -> dict[str, object]:
    everyone = pool.load().elders
    elders = everyone[len(everyone) // 2 :]
    if tiny:  # One with reduced expression and one without, so that every figure has someone behind it.
        elders = list({REDUCED in elder.traits: elder for elder in elders}.values())
    usual = lives(elders)
    results = {sensitivity.value: [replay(life, rule) for life in usual] for sensitivity, rule in RULES.items()}
    reduced = [REDUCED in elder.traits for elder in elders]
    return {
        "elders": len(elders),
        "resident_weeks": len(elders) * WEEKS,
        **figures(results["standard"]),
        "by_sensitivity": {name: figures(each) for name, each in results.items()},
        "with_reduced_expression": figures(r for r, has in zip(results["standard"], reduced, strict=True) if has),
        "without_reduced_expression": figures(
            r for r, has in zip(results["standard"], reduced, strict=True) if not has
        ),
        "frozen_faces": figures(replay(life, RULE) for life in lives(elders, frozen=True)),
        "without_patience": figures(replay(life, replace(RULE, most_patience=timedelta())) for life in usual),
        "slow_change": slow_change_figures(5 if tiny else 500),
        **pilot_figures(elders, 2 if tiny else 200),
    }


def lives(elders: list[pool.Elder], *, frozen: bool = False) -> list[Life]:
    span = timedelta(weeks=WEEKS)
    return [live(np.random.default_rng(seed), elder, span, frozen=frozen) for seed, elder in enumerate(elders)]


def replay(life: Life, rule: Rule) -> Result:
    """An alert is true only if it opens during an episode. Staff close each after 15 minutes, with what they found."""

    def is_true(opened_at: datetime) -> bool:
        return any(each.start <= (opened_at - START) // SLOT < each.end for each in life.episodes)

    readings = Readings(zip((START + slot * SLOT for slot in life.read.tolist()), life.negative, strict=True))
    due = ((each.starts_at, each.sustained_slots) for each in find_episodes(readings, rule))
    opened = list(openings(due, rule, found_distress=is_true))
    slots = [(moment - START) // SLOT for moment in opened]

    caught, minutes_to_alert = 0, []
    for episode in life.episodes:
        during = slots[bisect_left(slots, episode.start) : bisect_left(slots, episode.end)]
        caught += bool(during)
        if len(episode.in_view) >= COUNTS_FROM:
            minutes_to_alert.append(float(during[0] - episode.in_view[0]) / A_MINUTE if during else None)
    false = [moment for moment in opened if not is_true(moment)]
    early = sum(moment - START < timedelta(weeks=1) for moment in false)
    return Result(len(opened), len(false), early, len(life.episodes), caught, minutes_to_alert)


def figures(results: Iterable[Result]) -> dict[str, float]:
    each = list(results)
    false = [result.false_alerts / WEEKS for result in each]
    waits = [minutes for result in each for minutes in result.minutes_to_alert]
    in_time = [minutes for minutes in waits if minutes is not None]
    measured = {
        "false_alerts_per_resident_week": sum(false) / len(each),
        "worst_resident_false_alerts_per_week": max(false),
        "false_alerts_in_first_week": sum(result.false_in_first_week for result in each) / len(each),
        "episodes_caught": len(in_time) / (len(waits) or math.nan),
        "median_minutes_to_alert": median(in_time or [math.nan]),
        "all_episodes_caught": sum(result.caught for result in each) / sum(result.episodes for result in each),
        "alerts_that_were_true": 1 - sum(false) * WEEKS / (sum(result.alerts for result in each) or math.nan),
        "episodes_in_view": len(waits),
    }
    return {name: round(value, 3) for name, value in measured.items()}
