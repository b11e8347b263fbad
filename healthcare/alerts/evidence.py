"""What a resident's last minutes add up to. Values in, values out."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import NamedTuple

from healthcare.timeline.rules import SLOT

WEIGHED_OVER, GRIMACES_OVER = timedelta(minutes=10), timedelta(minutes=15)
FULL_WEIGHT, LEAST_WEIGHT = 200, -70
"""In hundredths of log-odds, so that sums are exact. No frown counts for more, and no calm moment for less."""
BAR_STEP = 35
STRONG_PAIN_FROM = 0.9
GRIMACES_APART = 3 * SLOT
"""Faces of full weight that are closer than this belong to one grimace."""
LONGEST_GRIMACE = timedelta(minutes=2)
"""After that it counts as another, or a face that grimaces more often would alert less."""
SOME_DISTRESS_FROM = 0.25
"""The negative share below which an episode is over."""


class Judged(NamedTuple):
    """An observation that was read against a resting face."""

    slot: datetime
    negative: bool
    evidence: float | None = None
    """None for one that was stored as a plain yes or no."""
    pain: float = 0
    """Its probability of distress, if the model named that as pain."""


class Window(NamedTuple):
    readable: int = 0
    negative: int = 0
    pain: int = 0
    weight: int = 0
    """Of the heaviest stretch that reaches to now. So calm counts against distress only once that has begun."""
    strength: float = 0
    """The mean evidence of the negative ones."""
    grimaces_at: Sequence[datetime] = ()
    """When each began, over `GRIMACES_OVER`."""
    ends_on_a_grimace: bool = False
    """Whether the latest negative observation is part of one."""


def weight_of(judged: Judged, bar: int) -> int:
    """A face that the model names as pain has full weight, and a strong one keeps it however high the bar.

    Other pain keeps half, so that no bar hides it for long.
    """
    if judged.evidence is None:
        return FULL_WEIGHT if judged.negative else LEAST_WEIGHT
    if judged.pain >= STRONG_PAIN_FROM or (judged.pain and bar <= 0):
        return FULL_WEIGHT
    least = FULL_WEIGHT // 2 if judged.pain else LEAST_WEIGHT
    return max(least, min(FULL_WEIGHT, round(100 * judged.evidence) - bar * BAR_STEP))


class _Weighed:
    """The observations' weights at one height of the bar."""

    def __init__(self, judged: Sequence[Judged], bar: int) -> None:
        weights = [weight_of(each, bar) for each in judged]
        self.before = [0, *accumulate(weights)]
        self.grimacing = [
            each.slot
            for each, weight in zip(judged, weights, strict=True)
            if weight == FULL_WEIGHT and each.evidence is not None
        ]

    def grimaces(self, after: datetime, until: datetime) -> tuple[list[datetime], datetime | None]:
        """When each began in this span, and when the last was last seen."""
        first, end = bisect_right(self.grimacing, after), bisect_right(self.grimacing, until)
        if first == end:
            return [], None
        begun = [self.grimacing[first]]
        for previous, at in pairwise(self.grimacing[first:end]):
            if at - previous >= GRIMACES_APART or at - begun[-1] >= LONGEST_GRIMACE:
                begun.append(at)
        return begun, self.grimacing[end - 1]


class Readings:
    """One resident's observations, in order. Running totals make a window cheap, since every slot may need one."""

    def __init__(self, judged: Iterable[Judged]) -> None:
        self._judged = list(judged)
        self.slots = [each.slot for each in self._judged]
        self.is_negative = [each.negative for each in self._judged]
        negative = [each for each in self._judged if each.negative]
        self._negative_at = [each.slot for each in negative]
        self._pain_before = [0, *accumulate(int(each.pain > 0) for each in negative)]
        self._evidence_before = [0, *accumulate(each.evidence or 0 for each in negative)]
        self._weighed: dict[int, _Weighed] = {}
        self._windows: dict[tuple[datetime, int], Window] = {}

    def between(self, after: datetime, until: datetime) -> range:
        """As positions in `slots`."""
        return range(bisect_right(self.slots, after), bisect_right(self.slots, until))

    def window(self, now: datetime, bar: int = 0) -> Window:
        """Kept, since each sensitivity asks for the same ones."""
        if (now, bar) not in self._windows:
            self._windows[now, bar] = self._window(now, bar)
        return self._windows[now, bar]

    def _window(self, now: datetime, bar: int) -> Window:
        if bar not in self._weighed:
            self._weighed[bar] = _Weighed(self._judged, bar)
        weighed, since = self._weighed[bar], now - WEIGHED_OVER
        recent = self.between(since, now)
        first, end = bisect_right(self._negative_at, since), bisect_right(self._negative_at, now)
        grimaces_at, last_grimacing_at = weighed.grimaces(now - GRIMACES_OVER, now)
        return Window(
            readable=len(recent),
            negative=end - first,
            pain=self._pain_before[end] - self._pain_before[first],
            weight=weighed.before[recent.stop] - min(weighed.before[recent.start : recent.stop + 1]),
            strength=(self._evidence_before[end] - self._evidence_before[first]) / (end - first or 1),
            grimaces_at=grimaces_at,
            ends_on_a_grimace=end > 0 and last_grimacing_at == self._negative_at[end - 1],
        )

    def onset(self, after: datetime, until: datetime) -> datetime:
        """When the distress at the end of this span began. A stray frown some minutes before is not part of it."""
        backwards = self.between(after, until)[::-1]
        excess = accumulate(self.is_negative[at] - SOME_DISTRESS_FROM for at in backwards)
        return self.slots[max(zip(excess, backwards, strict=True))[1]]
