"""The alert rule, replayed on weeks of simulated elders as the shipped model reads them.

The rule's values were chosen on the first people of the pool. Every figure here is from the others.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from statistics import median

import numpy as np

from benchmarks.elders import pool
from benchmarks.elders.days import A_DAY, A_MINUTE, Life, live
from benchmarks.elders.months import slow_change_figures
from benchmarks.elders.pilots import pilot_figures
from benchmarks.elders.ward import COUNTS_FROM, alerts_of, is_during, judge
from healthcare.alerts.rules import RULE, RULES

WEEKS = 8
REDUCED = "reduced expression"
TRIED = {
    **{sensitivity.value: rule for sensitivity, rule in RULES.items()},
    "without_feedback": replace(RULE, highest_bar=0, lowest_bar=0),
}


@dataclass(frozen=True)
class Result:
    alerts: int
    false_alerts: int
    false_in_first_week: int
    episodes: int
    caught: int
    minutes_to_alert: list[float | None]
    """For each held episode with 10 minutes in view, from when it was first in view. None if it was missed."""
    minutes_to_alert_in_bursts: list[float | None]


def run(*, tiny: bool) -> dict[str, object]:
    elders = pool.load().elders[pool.TUNED_ON :]
    if tiny:  # One with reduced expression and one without, so that every figure has someone behind it.
        elders = list({REDUCED in elder.traits: elder for elder in elders}.values())
    results = [results_of(seed, elder) for seed, elder in enumerate(elders)]
    by_rule = {name: figures(each[name] for each in results) for name in results[0]}
    standard = [(each["standard"], REDUCED in elder.traits) for each, elder in zip(results, elders, strict=True)]
    return {
        "elders": len(elders),
        "resident_weeks": len(elders) * WEEKS,
        **by_rule["standard"],
        "false_alerts_without_feedback": by_rule["without_feedback"]["false_alerts_per_resident_week"],
        "by_sensitivity": {name.value: by_rule[name] for name in RULES},
        "with_reduced_expression": figures(result for result, is_reduced in standard if is_reduced),
        "without_reduced_expression": figures(result for result, is_reduced in standard if not is_reduced),
        "frozen_faces": by_rule["frozen_faces"],
        "without_feedback": by_rule["without_feedback"],
        "slow_change": slow_change_figures(5 if tiny else 500),
        **pilot_figures(elders, 2 if tiny else 200),
    }


def results_of(seed: int, elder: pool.Elder) -> dict[str, Result]:
    results = {}
    for frozen, rules in ((False, TRIED), (True, {"frozen_faces": RULE})):
        life = live(np.random.default_rng(seed), elder, timedelta(weeks=WEEKS), frozen=frozen)
        readings = judge(life)
        for name, rule in rules.items():
            results[name] = score(life, alerts_of(np.random.default_rng([seed, 1]), life, readings, rule))
    return results


def score(life: Life, opened: list[int]) -> Result:
    """An alert is true only if it opens during an episode."""
    caught = 0
    held: list[float | None] = []
    bursts: list[float | None] = []
    for episode in life.episodes:
        during = opened[bisect_left(opened, episode.start) : bisect_left(opened, episode.end)]
        caught += bool(during)
        if len(episode.in_view) >= COUNTS_FROM:
            minutes = float(during[0] - episode.in_view[0]) / A_MINUTE if during else None
            (bursts if episode.in_bursts else held).append(minutes)
    false = [slot for slot in opened if not is_during(life.episodes, slot)]
    return Result(len(opened), len(false), bisect_left(false, 7 * A_DAY), len(life.episodes), caught, held, bursts)


def figures(results: Iterable[Result]) -> dict[str, float]:
    each = list(results)
    false = [result.false_alerts / WEEKS for result in each]
    held = [minutes for result in each for minutes in result.minutes_to_alert]
    bursts = [minutes for result in each for minutes in result.minutes_to_alert_in_bursts]
    held_caught, bursts_caught = ([minutes for minutes in waits if minutes is not None] for waits in (held, bursts))
    measured = {
        "false_alerts_per_resident_week": sum(false) / len(each),
        "worst_resident_false_alerts_per_week": max(false),
        "false_alerts_in_first_week": sum(result.false_in_first_week for result in each) / len(each),
        "episodes_caught": len(held_caught) / (len(held) or math.nan),
        "median_minutes_to_alert": median(held_caught or [math.nan]),
        "burst_episodes_caught": len(bursts_caught) / (len(bursts) or math.nan),
        "median_minutes_to_alert_in_bursts": median(bursts_caught or [math.nan]),
        "all_episodes_caught": sum(result.caught for result in each) / sum(result.episodes for result in each),
        "alerts_that_were_true": 1 - sum(false) * WEEKS / (sum(result.alerts for result in each) or math.nan),
        "episodes_in_view": len(held),
        "burst_episodes_in_view": len(bursts),
    }
    return {name: round(value, 3) for name, value in measured.items()}
