"""A simulated life, put through the server's own judgement and decision, with staff who are not always right."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import compress
from operator import mul

import numpy as np
from numpy.random import Generator

from benchmarks.elders.days import A_MINUTE, Distress, Life
from healthcare.alerts.evidence import Judged, Readings
from healthcare.alerts.replay import USUAL_VISIT, find_episodes
from healthcare.alerts.rules import RULE, VISIT_COUNTS_WITHIN, LastAlert, Rule, Said, Word, bar_at, should_alert
from healthcare.timeline.judgement import LEARNS_FROM, LEARNS_OVER, USUAL_THRESHOLD, evidence_of, threshold_from
from healthcare.timeline.rules import SLOT

START = datetime(2027, 1, 4, tzinfo=UTC)
COUNTS_FROM = 10 * A_MINUTE
"""An episode is in view if this much of it was."""
LATE, LATE_MINUTES = 0.2, (35, 90)
"""The share of alerts that are answered late, and how late. Staff then find only what is still going on."""
MISLABELLED = 0.1
MISSES_FOUND = 0.5
"""Of the episodes that Mien missed in view, those that staff find and record."""


def judge(life: Life) -> Readings:
    """The resident's own threshold holds once it has been learnt, from a day less its true alerts."""
    learnt = max(LEARNS_FROM // SLOT, int(np.searchsorted(life.read, life.read[0] + LEARNS_OVER // SLOT)) + 1)
    found = find_episodes(_weighed(life, [USUAL_THRESHOLD] * learnt), RULE)
    alerted = [(each.starts_at, each.sustained_at[0]) for each in found]
    true = [
        (start, opened + USUAL_VISIT) for start, opened in alerted if is_during(life.episodes, (opened - START) // SLOT)
    ]
    first_day = zip(map(moment_of, life.read[:learnt].tolist()), life.distress, strict=False)
    own = threshold_from([each for at, each in first_day if not any(start <= at <= end for start, end in true)])
    return _weighed(life, [USUAL_THRESHOLD] * learnt + [own] * (len(life.read) - learnt))


def _weighed(life: Life, thresholds: Sequence[float]) -> Readings:
    """As many readings as there are thresholds."""
    evidence = list(map(cache(evidence_of), life.distress, thresholds))
    pain = map(mul, life.distress, life.pain)
    return Readings(map(Judged, map(moment_of, life.read.tolist()), [each >= 0 for each in evidence], evidence, pain))


def alerts_of(rng: Generator, life: Life, readings: Readings, rule: Rule) -> list[int]:
    """The slots in which alerts opened. As on the server, the rule is asked at each negative observation."""
    opened: list[int] = []
    said: list[Said] = []
    last: LastAlert | None = None
    to_find = [each for each in life.episodes if rng.random() < MISSES_FOUND and len(each.in_view) >= COUNTS_FROM]
    for slot, now in compress(zip(life.read.tolist(), readings.slots, strict=True), readings.is_negative):
        while to_find and to_find[0].end <= slot:
            episode = to_find.pop(0)
            if not opened or opened[-1] < episode.start:
                said = sorted([*said, Said(moment_of(episode.end), Word.MISSED)])
        if last and now < last.closed_at:  # It is still open.
            continue
        window = readings.window(now, bar_at(now, said, rule))
        if should_alert(now, window, last, said, rule):
            opened.append(slot)
            is_late = rng.random() < LATE
            wait = timedelta(minutes=rng.uniform(*LATE_MINUTES)) if is_late else USUAL_VISIT
            found = is_during(life.episodes, slot + wait // SLOT if is_late else slot) != (rng.random() < MISLABELLED)
            last = LastAlert(now + wait, None if found else window)
            if not found and wait <= VISIT_COUNTS_WITHIN:
                said.append(Said(last.closed_at, Word.NO_DISTRESS))
    return opened


def is_during(episodes: Sequence[Distress], slot: int) -> bool:
    latest = bisect_right(episodes, slot, key=lambda each: each.start) - 1
    return latest >= 0 and slot < episodes[latest].end


@cache
def moment_of(slot: int) -> datetime:
    return START + slot * SLOT
