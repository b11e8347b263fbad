"""What staff found when they went: whether the alerts deserve their trust."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from statistics import median
from typing import Self

from django.db.models import Count

from healthcare.alerts.bar import found_calm
from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.rules import WORD_COUNTS_FOR
from healthcare.home.queries import among
from healthcare.timeline.models import Day
from healthcare.timeline.rules import day_bounds

RETAKE_AFTER_FALSE_ALARMS = 2


@dataclass
class Quality:
    days_seen: int = 0
    """Days on which a resident's face was read at all. On any other there could have been no alert."""
    outcomes: Counter[str] = field(default_factory=Counter)
    """An alert that is still open has the outcome ""."""
    in_trial: int = 0
    waits: list[timedelta] = field(default_factory=list)
    """From the first call until staff first did something about it, or to now if they have not."""

    @classmethod
    def total(cls, parts: Iterable["Quality"]) -> Self:
        total = cls()
        for part in parts:
            total.days_seen += part.days_seen
            total.outcomes.update(part.outcomes)
            total.in_trial += part.in_trial
            total.waits += part.waits
        return total

    @property
    def alerts(self) -> int:
        return self.outcomes.total()

    @property
    def closed(self) -> int:
        return self.alerts - self.outcomes[""]

    @property
    def confirmed(self) -> int:
        return self.closed - self.outcomes[Outcome.NO_DISTRESS]

    @property
    def per_resident_week(self) -> float | None:
        return 7 * self.alerts / self.days_seen if self.days_seen else None

    @property
    def usual_wait(self) -> timedelta | None:
        return timedelta(seconds=median(wait.total_seconds() for wait in self.waits)) if self.waits else None

    @property
    def longest_wait(self) -> timedelta | None:
        return max(self.waits, default=None)


def quality_of(resident_ids: Collection[int], since: date, now: datetime, zone: tzinfo) -> defaultdict[int, Quality]:
    """By resident id. Alerts that were struck out were about someone else, and are left out."""
    qualities: defaultdict[int, Quality] = defaultdict(Quality)
    days = Day.objects.filter(resident__in=among(resident_ids), date__gte=since, readable__gt=0)
    for resident_id, days_seen in days.values_list("resident").annotate(Count("date")):
        qualities[resident_id].days_seen = days_seen

    alerts = Alert.objects.filter(
        resident__in=among(resident_ids), opened_at__gte=day_bounds(since, zone)[0], struck_out=False
    )
    rows = alerts.values_list("resident", "outcome", "trial", "first_called_at", "heeded_at")
    for resident_id, outcome, trial, called_at, answered_at in rows:
        quality = qualities[resident_id]
        quality.outcomes[outcome] += 1
        quality.in_trial += trial
        if called_at:
            quality.waits.append((answered_at or now) - called_at)
    return qualities


def count_false_alarms(resident_ids: Collection[int], now: datetime) -> Counter[int]:
    """By resident id."""
    return Counter(found_calm(resident_ids, now - WORD_COUNTS_FOR, now).values_list("resident", flat=True))
