"""When an alert opens. The server, the preview of a sensitivity and the alert benchmark all decide with this."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from healthcare.timeline.rules import SLOT


class Sensitivity(TextChoices):
    LOW = "low", _("Fewer alerts")
    STANDARD = "standard", _("Standard")
    HIGH = "high", _("More alerts")


@dataclass(frozen=True)
class Rule:
    negative_for: timedelta
    opens_at: float
    """The least share of what was readable."""
    most_patience: timedelta = timedelta(minutes=24)
    false_alarm_counts_for: timedelta = timedelta(weeks=6)
    looks_back: timedelta = timedelta(minutes=10)
    ends_unseen_after: timedelta = timedelta(minutes=30)
    quiet_after_closing: timedelta = timedelta(minutes=15)
    quiet_after_no_distress: timedelta = timedelta(minutes=60)

    @property
    def min_negative(self) -> int:
        return self.negative_for // SLOT

    @property
    def ends_below(self) -> float:
        return self.opens_at / 2


RULES = {
    Sensitivity.LOW: Rule(negative_for=timedelta(minutes=5), opens_at=0.7),
    Sensitivity.STANDARD: Rule(negative_for=timedelta(minutes=3), opens_at=0.5),
    Sensitivity.HIGH: Rule(negative_for=timedelta(minutes=3), opens_at=0.3, most_patience=timedelta()),
}
RULE = RULES[Sensitivity.STANDARD]
LIKE_PAIN_FROM = 2 / 3


class Window(NamedTuple):
    """A resident's recent observations that were read against their resting face. Provisional ones are not in it."""

    readable: int = 0
    negative: int = 0
    first_negative_at: datetime | None = None

    @property
    def negative_share(self) -> float:
        return self.negative / self.readable if self.readable else 0.0


class Readings:
    """The slots in which one resident's face was read, in order, and whether each was negative."""

    def __init__(self, read: Iterable[tuple[datetime, bool]]) -> None:
        pairs = list(read)
        self.slots = [slot for slot, _ in pairs]
        self.is_negative = [is_negative for _, is_negative in pairs]
        self._negative_before = [0, *accumulate(map(int, self.is_negative))]

    def between(self, after: datetime, until: datetime) -> range:
        """As positions in `slots`."""
        return range(bisect_right(self.slots, after), bisect_right(self.slots, until))

    def window(self, now: datetime, rule: Rule) -> Window:
        recent = self.between(now - rule.looks_back, now)
        return Window(len(recent), self._negative_before[recent.stop] - self._negative_before[recent.start])

    def onset(self, after: datetime, until: datetime, rule: Rule) -> datetime:
        """When the distress at the end of this span began. A stray frown some minutes before is not part of it."""
        backwards = self.between(after, until)[::-1]
        excess = accumulate(self.is_negative[at] - rule.ends_below for at in backwards)
        return self.slots[max(zip(excess, backwards, strict=True))[1]]


class PastAlerts(NamedTuple):
    """What staff found at a resident's earlier alerts."""

    last_closed_at: datetime | None = None
    last_found_distress: bool = True
    false_alarms_at: Sequence[datetime] = ()
    """When those were closed at which staff came in time and saw no distress."""


def is_mostly_negative(window: Window, rule: Rule) -> bool:
    return window.negative_share >= rule.opens_at


def is_sustained(window: Window, rule: Rule) -> bool:
    """Whether the face looked distressed for long enough, and for enough of the time that it could be read."""
    return window.negative >= rule.min_negative and is_mostly_negative(window, rule)


def looks_like_pain(window: Window, read_as_pain: int) -> bool:
    """Whether to name the kind. One clip may take pain for another distress, so it takes most of them."""
    return read_as_pain >= LIKE_PAIN_FROM * window.negative


def should_alert(now: datetime, sustained_for: timedelta, past: PastAlerts, rule: Rule) -> bool:
    """At a moment when distress `is_sustained`, and has been so for this long in its episode."""
    quiet_for = rule.quiet_after_closing if past.last_found_distress else rule.quiet_after_no_distress
    if past.last_closed_at and now < past.last_closed_at + quiet_for:
        return False
    false_alarms = sum(now - at <= rule.false_alarm_counts_for for at in past.false_alarms_at)
    return sustained_for >= patience(false_alarms, rule)


def patience(false_alarms: int, rule: Rule) -> timedelta:
    """How much more distress an alert waits for, after this many that staff closed with "no distress seen".

    Most false alerts come from a few faces that the model misreads in some pose. Only staff can tell those from
    someone in constant pain, so nothing but their word raises the bar.
    """
    return min(rule.most_patience, timedelta(minutes=2 ** min(false_alarms, 10))) if false_alarms else timedelta()
