"""One line of the report: each figure in words, with its interval."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from statistics import median
from typing import NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from healthcare.care import estimates, intervals
from healthcare.care.counting import Counts
from healthcare.care.estimates import Advice, Shares
from healthcare.care.intervals import Estimate
from healthcare.timeline.words import duration, percent

NOTHING = "\N{EN DASH}"


class Figure(NamedTuple):
    value: str = NOTHING
    interval: str = ""


@dataclass(frozen=True)
class Line:
    name: str
    counts: Counts
    weeks: float
    """Resident-weeks in which there could have been a false alert."""
    resident_id: int | None = None
    advice: Advice | None = None

    @cached_property
    def estimated(self) -> Shares | None:
        return estimates.of_all_distress(self.counts)

    @property
    def of_all_distress(self) -> list[Figure]:
        return [Figure(str(self.counts.checks)), *_shares(self.estimated)]

    @property
    def recorded(self) -> list[Figure]:
        counts = self.counts
        shares = _shares(estimates.of_recorded_distress(counts))
        return [
            Figure(str(counts.recorded)),
            *shares,
            Figure(str(counts.alerts)),
            self.false_alerts,
            self.time_to_answer,
        ]

    @property
    def false_alerts(self) -> Figure:
        return _figure(estimates.false_alerts_a_week(self.counts, self.weeks), _rate)

    @property
    def time_to_answer(self) -> Figure:
        waits_s = [wait.total_seconds() for wait in self.counts.waits]
        if middle := intervals.middle(waits_s):
            return _figure(middle, _wait)
        return Figure(_wait(median(waits_s)), _("too few to tell")) if waits_s else Figure()


def share_heads() -> list[str]:
    return [_("Caught"), _("Missed in view"), _("Out of view")]


def recorded_heads() -> list[str]:
    return [_("Episodes"), *share_heads(), _("Alerts"), _("False alerts a resident-week"), _("Usual time to answer")]


def _shares(shares: Shares | None) -> list[Figure]:
    return [_figure(each, percent) for each in shares or [None] * 3]


def _figure(estimate: Estimate | None, in_words: Callable[[float], str]) -> Figure:
    if estimate is None:
        return Figure()
    value, low, high = map(in_words, estimate)
    return Figure(value, _("%(low)s to %(high)s") % {"low": low, "high": high})


def _rate(rate: float) -> str:
    decimals = 2 if rate < 1 else 1
    return number_format(round(rate, decimals), decimals)


def _wait(seconds: float) -> str:
    return duration(timedelta(seconds=seconds))
