"""Simulated pilots: how often the report's interval holds the share of all episodes that Mien really caught.

The server's own functions choose the spot checks, count the episodes and make the estimate. They are given only what
staff would have recorded.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, timedelta
from itertools import compress
from random import Random
from statistics import mean, median
from typing import NamedTuple

import numpy as np

from benchmarks.elders.days import live
from benchmarks.elders.pool import Elder
from benchmarks.elders.ward import LATE, LATE_MINUTES, MISLABELLED, START, alerts_of, judge
from healthcare.alerts.rules import RULE, VISIT_COUNTS_WITHIN
from healthcare.care import estimates, sampling
from healthcare.care.counting import Alerted, Checked, Counts, Found, Met, count
from healthcare.care.intervals import Estimate
from healthcare.care.sampling import ASKS_FOR, USUAL_CHECKS_A_SHIFT, Budget, Recent
from healthcare.care.sight import MINUTES_BEFORE, is_in_view
from healthcare.timeline.rules import SLOT

SPAN, RESIDENTS = timedelta(weeks=12), 20
BUDGET = Budget(USUAL_CHECKS_A_SHIFT, USUAL_CHECKS_A_SHIFT)
MINUTE = timedelta(minutes=1)

ANSWER_MINUTES, VISIT_MINUTES = (1, 10), 10
NOTICED = (0.05, 0.6)
"""The chance that staff come upon an episode of 20 minutes by day, and record it. Each home has its own."""
NOTICED_AT_NIGHT, NOTICED_IN_VIEW, NOTICED_SPREAD = 0.3, 1.5, 0.7
"""Factors on that chance, and the log-normal spread of each resident's own."""
DECLINED_BY_DAY, DECLINED_AT_NIGHT = 0.15, 0.3
CALM_TAKEN_FOR_DISTRESS = 0.01
"""At spot checks, and only in the figure that is named for it."""


@dataclass(frozen=True)
class Resident:
    """`SPAN` of one life, in slots from midnight. Each list is in order."""

    read: Sequence[int]
    negative: Sequence[int]
    episodes: list[tuple[int, int]]
    alerts: list[int]

    def is_distressed(self, slot: int) -> bool:
        latest = bisect_right(self.episodes, slot, key=lambda episode: episode[0]) - 1
        return latest >= 0 and slot < self.episodes[latest][1]

    def was_alerted(self, start: int, end: int) -> bool:
        return _between(self.alerts, start, end) > 0

    def before(self, slot: int) -> Recent:
        first = slot - MINUTES_BEFORE // SLOT
        return Recent(_between(self.read, first, slot), _between(self.negative, first, slot))


class Look(NamedTuple):
    checked: Checked
    distressed: bool
    met: Met
    """How it is counted if they looked distressed."""


def pilot_figures(elders: Sequence[Elder], pilots: int) -> dict[str, object]:
    """Each pilot draws its residents, its staff and its spot checks afresh."""
    everyone = [_resident(seed, elder) for seed, elder in enumerate(elders)]
    shortest, longest = estimates.EPISODE_HOURS
    truths, results = [], []
    for seed in range(pilots):
        chance = Random(seed)
        residents = chance.sample(everyone, min(RESIDENTS, len(everyone)))
        truths.append(mean(each.was_alerted(*episode) for each in residents for episode in each.episodes))
        counts, overcalled = _pilot(residents, chance)
        results.append(
            {
                "usual": estimates.of_all_distress(counts),
                "without_spot_checks": estimates.of_recorded_distress(counts),
                "calm_taken_for_distress": estimates.of_all_distress(overcalled),
                "assuming_half_the_length": estimates.of_all_distress(counts, (shortest / 2, longest / 2)),
                "assuming_twice_the_length": estimates.of_all_distress(counts, (2 * shortest, 2 * longest)),
            }
        )
    figures = {
        name: _scored([shares.caught if (shares := each[name]) else Estimate(0.5, 0, 1) for each in results], truths)
        for name in results[0]
    }
    return {
        "pilot_interval_coverage": figures["usual"]["coverage"],
        "pilot_interval_median_width": figures["usual"]["median_width"],
        "pilots": {"simulated": pilots, "true_share_caught": round(median(truths), 3), **figures},
    }


def _resident(seed: int, elder: Elder) -> Resident:
    life = live(np.random.default_rng(seed), elder, SPAN)
    readings, read = judge(life), array("i", life.read.tolist())
    alerts = alerts_of(np.random.default_rng([seed, 1]), life, readings, RULE)
    episodes = [(each.start, each.end) for each in life.episodes]
    return Resident(read, array("i", compress(read, readings.is_negative)), episodes, alerts)


def _scored(found: Sequence[Estimate], truths: Sequence[float]) -> dict[str, float]:
    measured = {
        "coverage": mean(each.low <= truth <= each.high for each, truth in zip(found, truths, strict=True)),
        "median_width": median(each.width for each in found),
        "median_estimate": median(each.value for each in found),
    }
    return {name: round(value, 3) for name, value in measured.items()}


def _pilot(residents: Sequence[Resident], chance: Random) -> tuple[Counts, Counts]:
    """What was recorded, and the same if some calm residents had been called distressed at spot checks."""
    diligence = chance.uniform(*NOTICED)
    alerts = [[_answered(each, slot, chance) for slot in each.alerts] for each in residents]
    found = [list(_noticed(each, diligence * chance.lognormvariate(0, NOTICED_SPREAD), chance)) for each in residents]
    looks = _spot_checks(residents, alerts, chance)

    def total(calm_taken_for_distress: float) -> Counts:
        parts: list[Counts] = []
        for own_alerts, own_found, own_looks in zip(alerts, found, looks, strict=True):
            met = [each.met for each in own_looks if each.distressed or chance.random() < calm_taken_for_distress]
            checked = [each.checked for each in own_looks]
            parts += count(own_alerts, [*own_found, *met], checked, UTC, days=SPAN.days, read=SPAN.days)
        return Counts.total(parts)

    return total(0), total(CALM_TAKEN_FOR_DISTRESS)


def _answered(resident: Resident, slot: int, chance: Random) -> Alerted:
    """Those who come late find only what is still going on."""
    is_late = chance.random() < LATE
    wait = chance.uniform(*(LATE_MINUTES if is_late else ANSWER_MINUTES)) * MINUTE
    confirmed = resident.is_distressed(slot + wait // SLOT if is_late else slot) != (chance.random() < MISLABELLED)
    opened_at = START + slot * SLOT
    return Alerted(opened_at, opened_at + wait + VISIT_MINUTES * MINUTE, confirmed, wait <= VISIT_COUNTS_WITHIN, wait)


def _noticed(resident: Resident, usual_chance: float, chance: Random) -> Iterator[Found]:
    """Long episodes more often than short ones, by day more than at night, and in some residents more than others."""
    for start, end in resident.episodes:
        slot = chance.randrange(start, end)
        at, in_view = START + slot * SLOT, is_in_view(resident.before(slot).read)
        factor = (NOTICED_AT_NIGHT if sampling.is_night(at, UTC) else 1) * (NOTICED_IN_VIEW if in_view else 1)
        is_noticed = chance.random() < usual_chance * factor * ((end - start) * SLOT / (20 * MINUTE))
        if is_noticed and not resident.was_alerted(start, slot):
            yield Found(at, in_view)


def _spot_checks(residents: Sequence[Resident], alerts: Sequence[list[Alerted]], chance: Random) -> list[list[Look]]:
    """The residents are one unit. Staff overlook distress as often as they mislabel an alert."""
    is_open = np.zeros((len(residents), SPAN // MINUTE), bool)
    for row, own in zip(is_open, alerts, strict=True):
        for alert in own:
            row[(alert.opened_at - START) // MINUTE : (alert.open_until - START) // MINUTE] = True
    looks: list[list[Look]] = [[] for _ in residents]
    for this_round, asked_at in sampling.rounds_between(START, START + SPAN, BUDGET, UTC, str(chance.random())):
        slot, free = (asked_at - START) // SLOT, np.flatnonzero(~is_open[:, (asked_at - START) // MINUTE]).tolist()
        if not free or chance.random() < (DECLINED_AT_NIGHT if this_round.at_night else DECLINED_BY_DAY):
            continue
        number, hours = sampling.choose({each: residents[each].before(slot) for each in free}, this_round, chance)
        resident, entered = residents[number], slot + chance.randrange(ASKS_FOR // SLOT)
        distressed = resident.is_distressed(entered) and chance.random() >= MISLABELLED
        in_view = is_in_view(resident.before(entered).read)
        checked = Checked(this_round.at_night, in_view, 1, hours, hours**2)
        looks[number].append(Look(checked, distressed, Met(START + entered * SLOT, in_view, hours)))
    return looks


def _between(slots: Sequence[int], start: int, end: int) -> int:
    return bisect_left(slots, end) - bisect_left(slots, start)
