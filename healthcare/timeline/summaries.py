"""Keeps the summaries true. They are counted afresh, never incremented, so no repeat or replacement can skew them."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime
from typing import TypeVar

from django.db.models import Max, Min, QuerySet

from healthcare.home.queries import the_home
from healthcare.timeline.models import Day, Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, Tally, day_bounds, floor

Period = TypeVar("Period", date, datetime)


def recount(resident_id: int, first: datetime, last: datetime) -> None:
    """Recount each quarter-hour and day from the one holding `first` to the one holding `last`, under their lock."""
    _recount_quarter_hours(resident_id, floor(first, QUARTER_HOUR), floor(last, QUARTER_HOUR) + QUARTER_HOUR)
    _recount_days(resident_id, first, last)


def replace(resident_id: int, first: datetime, last: datetime) -> None:
    """Like `recount`, after a deletion: a period with nothing left in it loses its summary."""
    zone = the_home().zone
    QuarterHour.objects.filter(resident=resident_id, starts_at__range=(floor(first, QUARTER_HOUR), last)).delete()
    days = (first.astimezone(zone).date(), last.astimezone(zone).date())
    Day.objects.filter(resident=resident_id, date__range=days).delete()
    recount(resident_id, first, last)


def recount_every_day(resident_id: int) -> None:
    Day.objects.filter(resident=resident_id).delete()
    span = QuarterHour.objects.filter(resident=resident_id).aggregate(first=Min("starts_at"), last=Max("starts_at"))
    if span["first"]:
        _recount_days(resident_id, **span)


def observed_in(quarters: QuerySet[QuarterHour]) -> int:
    return sum(quarter.tally.observed for quarter in quarters.iterator())


def store_quarter_hours(resident_id: int, tallies: Mapping[datetime, Tally]) -> None:
    """Write history that has no detailed observations behind it. A later observation in one of these replaces it."""
    if tallies:
        _store(QuarterHour, "starts_at", resident_id, tallies)
        _recount_days(resident_id, min(tallies), max(tallies))


def _recount_quarter_hours(resident_id: int, start: datetime, end: datetime) -> None:
    observations = Observation.objects.filter(resident=resident_id, slot__gte=start, slot__lt=end)
    tallies: dict[datetime, Tally] = defaultdict(Tally)
    for slot, status, expression, calibrated in observations.values_list("slot", "status", "expression", "calibrated"):
        tallies[floor(slot, QUARTER_HOUR)].count(status, expression, calibrated)
    _store(QuarterHour, "starts_at", resident_id, tallies)


def _recount_days(resident_id: int, first: datetime, last: datetime) -> None:
    zone = the_home().zone
    start, _ = day_bounds(first.astimezone(zone).date(), zone)
    _, end = day_bounds(last.astimezone(zone).date(), zone)
    days = defaultdict(list)
    for quarter in QuarterHour.objects.filter(resident=resident_id, starts_at__gte=start, starts_at__lt=end):
        days[quarter.starts_at.astimezone(zone).date()].append(quarter.tally)
    _store(Day, "date", resident_id, {day: Tally.total(quarters) for day, quarters in days.items()})


def _store(table: type[QuarterHour | Day], key: str, resident_id: int, tallies: Mapping[Period, Tally]) -> None:
    rows = [table(resident_id=resident_id, **{key: period}, **vars(tally)) for period, tally in tallies.items()]
    table.objects.bulk_create(
        rows,  # type: ignore[arg-type]
        update_conflicts=True,
        unique_fields=["resident", key],
        update_fields=["expressions", "provisional", "gaps"],
    )
