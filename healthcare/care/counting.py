"""Turns one resident's alerts, findings and spot checks into episodes, each counted once, by who knew first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple, Self

from healthcare.care.sampling import NIGHT_FROM, NIGHT_TO, is_night
from healthcare.care.sight import MINUTES_BEFORE

SAME_EPISODE_WITHIN = timedelta(hours=1)
OPEN_FOR_AT_MOST = timedelta(hours=2)
"""An alert that nobody closes, as in a silent trial, does not vouch for what comes later."""
DAY_HOURS = NIGHT_FROM - NIGHT_TO


class Alerted(NamedTuple):
    opened_at: datetime
    open_until: datetime
    confirmed: bool
    in_time: bool
    """Whether it is closed, and someone went within `VISIT_COUNTS_WITHIN`."""
    wait: timedelta | None = None
    """From the first call until staff first acted, or so far. None if nobody was called."""

    @property
    def is_false(self) -> bool:
        return self.in_time and not self.confirmed


class Found(NamedTuple):
    at: datetime
    in_view: bool
    lowered_the_bar: bool = False
    """Then an alert that follows it may be its doing."""


class Met(NamedTuple):
    """Distress at a spot check."""

    at: datetime
    in_view: bool
    stands_for_hours: float


class Checked(NamedTuple):
    """Spot checks of one kind at which staff saw the resident, whatever they found."""

    at_night: bool
    in_view: bool
    checks: int
    hours: float
    hours_squared: float
    """The sums of what each stands for, and of its square."""


@dataclass
class Counts:
    """Everything in it adds up, over residents and over homes."""

    hours: float = 0
    """For which residents were monitored."""
    hours_read: float = 0
    """Those of them that were on days on which the face was read. On any other there could have been no alert."""

    alerts: int = 0
    alerts_in_time: int = 0
    false_alerts: int = 0
    waits: list[timedelta] = field(default_factory=list)

    caught: int = 0
    unverified: int = 0
    """Episodes that began with an alert which is still open, or at which staff came late and found calm."""
    missed_in_view: int = 0
    out_of_view: int = 0

    checked: list[Checked] = field(default_factory=list)
    unnoticed: list[Met] = field(default_factory=list)
    """Where nobody had known of it."""

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> Self:
        total = cls()
        sums = vars(total)
        for part in parts:
            for name, value in vars(part).items():
                sums[name] += value
        return total

    @property
    def checks(self) -> int:
        return sum(each.checks for each in self.checked)

    @property
    def recorded(self) -> int:
        return self.caught + self.missed_in_view + self.out_of_view


class DayAndNight(NamedTuple):
    day: Counts
    night: Counts


def count(
    alerts: Sequence[Alerted],
    seen: Sequence[Found | Met],
    checked: Iterable[Checked],
    zone: tzinfo,
    *,
    days: float,
    read: float,
) -> DayAndNight:
    """For a resident who was monitored on this many `days`, and whose face was `read` on this many."""
    parts = DayAndNight(*(Counts(days * hours, read * hours) for hours in (DAY_HOURS, 24 - DAY_HOURS)))
    for each in checked:
        parts[each.at_night].checked.append(each)
    known_until = None
    for at, event in sorted(_in_turn(alerts, seen), key=lambda pair: pair[0]):
        is_new = known_until is None or at > known_until
        if isinstance(event, Alerted):
            counts, until = (
                parts[is_night(event.opened_at, zone)],
                min(event.open_until, event.opened_at + OPEN_FOR_AT_MOST),
            )
            _count_alert(counts, event, is_new=is_new)
            if event.is_false:
                continue
        else:
            until = at
            if is_new:
                _count_miss(parts[is_night(at, zone)], event)
        known_until = max(known_until or until, until + SAME_EPISODE_WITHIN)
    return parts


def _in_turn(
    alerts: Sequence[Alerted], seen: Sequence[Found | Met]
) -> Iterable[tuple[datetime, Alerted | Found | Met]]:
    """An alert that opens just after staff came rests on the minutes before, so it goes first. They confirm it."""
    for alert in alerts:
        start = alert.opened_at - MINUTES_BEFORE
        was_seen = not alert.confirmed and any(start <= each.at <= alert.open_until for each in seen)
        misses = [each.at for each in seen if isinstance(each, Found) and each.lowered_the_bar]
        if any(start <= at <= alert.opened_at for at in misses):
            start = alert.opened_at + timedelta.resolution
        yield start, alert._replace(confirmed=True) if was_seen else alert
    for each in seen:
        yield each.at, each


def _count_alert(counts: Counts, alert: Alerted, *, is_new: bool) -> None:
    counts.alerts += 1
    counts.alerts_in_time += alert.in_time
    counts.false_alerts += alert.is_false
    if alert.wait is not None:
        counts.waits.append(alert.wait)
    if is_new:
        counts.caught += alert.confirmed
        counts.unverified += not (alert.confirmed or alert.in_time)


def _count_miss(counts: Counts, miss: Found | Met) -> None:
    counts.missed_in_view += miss.in_view
    counts.out_of_view += not miss.in_view
    if isinstance(miss, Met):
        counts.unnoticed.append(miss)
