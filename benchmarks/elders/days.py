"""A resident's days, slot by slot: what they did, when they were in distress, and what the model would have read."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from benchmarks.elders.pool import DISTRESS, Elder, Place, Pose
from recognition.arrays import Integers

A_MINUTE, A_DAY = 6, 8640  # In slots.

ASLEEP = {"sleep": 1.0}
RESTING = {"rest": 0.72, "slack": 0.12, "yawn": 0.02, "happy": 0.06} | {
    "squint": 0.03,
    "concentrate": 0.03,
    "cough": 0.01,
    "surprise": 0.01,
}
EATING = {"chew": 0.7, "rest": 0.2, "talk": 0.1}
TALKING = {"talk": 0.55, "rest": 0.25, "happy": 0.15, "laugh": 0.05}
WITH_A_VISITOR: dict[str, float] = {}

# When it starts, in hours, for how many minutes, where and doing what. The rest of the day the face is out of view.
# Without the visit, during which nothing is read, that makes eight hours.
ROUTINE: tuple[tuple[float, int, Place, dict[str, float]], ...] = (
    (1, 60, "bed", ASLEEP),
    (4.5, 60, "bed", ASLEEP),
    (7, 25, "bed", RESTING),
    (8.5, 20, "chair", EATING),
    (9.5, 75, "chair", RESTING),
    (11.5, 15, "chair", TALKING),
    (12.5, 25, "chair", EATING),
    (13.5, 45, "chair", ASLEEP),
    (15, 45, "chair", WITH_A_VISITOR),
    (16.25, 65, "chair", RESTING),
    (18, 20, "chair", EATING),
    (19, 15, "chair", TALKING),
    (21, 25, "bed", RESTING),
    (22, 30, "bed", ASLEEP),
)
POSE_MINUTES = {"awake": 5, "asleep": 20}
"""The median of a log-normal spread."""
LOOK_MINUTES = {"awake": 0.5, "asleep": 2}
"""How long, on average, the face keeps one look. The model's answer to it, right or wrong, is repeated meanwhile."""
FROWNS_AN_HOUR, FROWN_MINUTES = 2, (0.2, 2)
EPISODES_A_WEEK, EPISODE_MINUTES, EPISODE_SHOWS = 5, 20, (0.7, 1)
"""The median length, and the share of an episode for which the face shows it."""
BURSTS_A_WEEK, BURST_MINUTES = 2, 15
GRIMACE_SLOTS, GRIMACE_EVERY_MINUTES = (1, 3), (1, 2)
"""In these further episodes the face is calm, but for a grimace of pain that keeps returning."""


@dataclass(frozen=True)
class Distress:
    start: int
    end: int
    in_view: Integers
    """Those of its slots in which the face was in view."""
    in_bursts: bool


@dataclass(frozen=True)
class Life:
    read: Integers
    """The slots in which the model judged a face."""
    distress: list[float]
    pain: list[bool]
    episodes: list[Distress]


def live(rng: Generator, elder: Elder, span: timedelta, *, frozen: bool = False) -> Life:
    """With `frozen`, a face keeps one look for as long as its pose: the worst that errors could persist."""
    slots = span.days * A_DAY
    answers, in_view = np.full((slots, 2), np.nan), np.zeros(slots, bool)
    episodes = list(_episodes(rng, slots))
    shown, shown_as = np.zeros(slots), np.empty(slots, object)
    for start, end in episodes:  # One expression throughout: if the model misses it in this face, it keeps missing it.
        shown[start:end], shown_as[start:end] = rng.uniform(*EPISODE_SHOWS), _distress(rng)
    bursts = list(_bursts(rng, shown > 0))
    for start, end in bursts:
        while start < end:
            grimace = slice(start, min(end, start + rng.integers(*GRIMACE_SLOTS, endpoint=True)))
            shown[grimace], shown_as[grimace] = 1, "pain"
            start += round(rng.uniform(*GRIMACE_EVERY_MINUTES) * A_MINUTE)

    for start, end, pose, doing in _poses(rng, elder, span.days):
        in_view[start:end] = True
        mean_minutes = LOOK_MINUTES["asleep" if doing is ASLEEP and not shown[start:end].any() else "awake"]
        at = start
        while at < end:
            is_distressed = rng.random() < shown[at]
            state = shown_as[at] if is_distressed else _one_of(rng, doing)
            until = end if frozen else min(end, at + rng.geometric(1 / (mean_minutes * A_MINUTE)))
            if (turns := np.flatnonzero(shown[at:until] != shown[at])).size:
                until = at + turns[0]
            answers[at:until], at = _answer(rng, pose, state), until
        for _ in range(0 if doing is ASLEEP else rng.poisson(FROWNS_AN_HOUR * (end - start) / (60 * A_MINUTE))):
            at = int(rng.integers(start, end))
            until = min(end, at + round(rng.uniform(*FROWN_MINUTES) * A_MINUTE))
            answers[at:until] = _answer(rng, pose, _distress(rng))

    read = np.flatnonzero(~np.isnan(answers[:, 0]))
    distress = [
        Distress(start, end, start + np.flatnonzero(in_view[start:end]), in_bursts=(start, end) in bursts)
        for start, end in sorted(episodes + bursts)
    ]
    return Life(read, answers[read, 0].tolist(), answers[read, 1].astype(bool).tolist(), distress)


def _episodes(rng: Generator, slots: int) -> Iterator[tuple[int, int]]:
    """At any hour, in view or not."""
    end = 0
    while (start := end + round(rng.exponential(7 * A_DAY / EPISODES_A_WEEK))) < slots:
        end = min(slots, start + _lasting(rng, EPISODE_MINUTES))
        yield start, end


def _bursts(rng: Generator, taken: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """At any hour at which there is no other episode."""
    end, length = 0, BURST_MINUTES * A_MINUTE
    while (start := end + round(rng.exponential(7 * A_DAY / BURSTS_A_WEEK))) + length < len(taken):
        end = start + length
        if not taken[start:end].any():
            yield start, end


def _poses(rng: Generator, elder: Elder, days: int) -> Iterator[tuple[int, int, Pose, dict[str, float]]]:
    for day in range(days):
        for hour, minutes, place, doing in ROUTINE:
            at = day * A_DAY + round((hour * 60 + rng.uniform(-10, 10)) * A_MINUTE)
            end = at + minutes * A_MINUTE
            while at < end and doing is not WITH_A_VISITOR:
                until = min(end, at + _lasting(rng, POSE_MINUTES["asleep" if doing is ASLEEP else "awake"]))
                yield at, until, elder.poses[place][rng.integers(len(elder.poses[place]))], doing
                at = until


def _lasting(rng: Generator, median_minutes: float) -> int:
    return max(1, round(median_minutes * rng.lognormal(0, 0.6) * A_MINUTE))


def _distress(rng: Generator) -> str:
    return DISTRESS[rng.integers(len(DISTRESS))]


def _one_of(rng: Generator, shares: dict[str, float]) -> str:
    """Many times quicker than `Generator.choice`."""
    return list(shares)[bisect_right(list(accumulate(shares.values()))[:-1], rng.random())]


def _answer(rng: Generator, pose: Pose, state: str) -> tuple[float, bool]:
    distress, is_pain = pose[state][rng.integers(len(pose[state]))]
    return np.nan if distress is None else distress, is_pain
