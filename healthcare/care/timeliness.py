"""How many scores were given in a span, and whether its rechecks were done in time."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import opened_between
from healthcare.care.models import Assessment, Recheck, Timing
from healthcare.home.queries import among


class Timeliness(NamedTuple):
    assessments: int
    pain_alerts: int
    """Those that opened in the span and were closed with pain."""
    pain_alerts_scored: int
    """Those of them that have a score."""
    rechecks: Counter[Timing]


def assessments_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Assessment]:
    scored = Assessment.objects.filter(resident__in=among(resident_ids), at__gte=start, at__lt=end)
    return scored.order_by("at", "pk")


def rechecks_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Recheck]:
    """By when they were set. `Recheck.timing` says of each whether it was done in time."""
    rechecks = Recheck.objects.filter(resident__in=among(resident_ids), set_at__gte=start, set_at__lt=end)
    return rechecks.order_by("set_at", "pk")


def timeliness(resident_ids: Collection[int], start: datetime, end: datetime, now: datetime) -> Timeliness:
    in_pain = opened_between(resident_ids, start, end).filter(outcome=Outcome.PAIN)
    return Timeliness(
        assessments_between(resident_ids, start, end).count(),
        in_pain.count(),
        in_pain.filter(Exists(Assessment.objects.filter(alert=OuterRef("pk")))).count(),
        Counter(recheck.timing(now) for recheck in rechecks_between(resident_ids, start, end)),
    )
