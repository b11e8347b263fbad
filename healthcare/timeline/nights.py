"""Each resident's night, from the summaries."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from django.db.models import Sum

from healthcare.home.queries import among
from healthcare.timeline.models import QuarterHour
from healthcare.timeline.rules import DAYTIME

_DAY = timedelta(days=1)


class NightCounts(NamedTuple):
    """In slots."""

    readable: int = 0
    negative: int = 0
    eyes_read: int = 0
    eyes_closed: int = 0


def night_in(start: datetime, end: datetime, zone: tzinfo) -> tuple[datetime, datetime] | None:
    """The whole of the latest night that was half over by `end`, unless it had ended by `start`."""
    morning = end.astimezone(zone).date()
    dusk, dawn = _night_before(morning, zone)
    if end - dusk < (dawn - dusk) / 2:
        dusk, dawn = _night_before(morning - _DAY, zone)
    return (dusk, dawn) if dawn > start else None


def counts_between(resident_ids: Collection[int], start: datetime, end: datetime) -> dict[int, NightCounts]:
    """By resident id, in one query. Those of whom nothing was reported are left out."""
    quarters = QuarterHour.objects.filter(resident__in=among(resident_ids), starts_at__gte=start, starts_at__lt=end)
    totals = quarters.values_list("resident").annotate(*(Sum(column) for column in NightCounts._fields))
    return {resident_id: NightCounts(*counts) for resident_id, *counts in totals}


def _night_before(morning: date, zone: tzinfo) -> tuple[datetime, datetime]:
    dusk = datetime.combine(morning - _DAY, time(DAYTIME.stop), zone)
    return dusk.astimezone(UTC), datetime.combine(morning, time(DAYTIME.start), zone).astimezone(UTC)
