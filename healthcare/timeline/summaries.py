"""Keeps the summaries true. Every function here runs under the resident's lock, in the observations' transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet

from healthcare.home.queries import the_home
from healthcare.timeline.models import BY_HOUR, Day, Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, Hours, Tally, day_bounds, floor

_COUNTS = ["expressions", "provisional", "gaps", "read_by", "readable", "negative", "eyes_read", "eyes_closed"]


Changes = Mapping[tuple[int, datetime], Tally]
"""What to add to quarter-hours, by resident id and start."""


def adjust(*, added: Iterable[Observation], removed: Iterable[Observation] = ()) -> None:
    """Count observations that were just stored, and take back those that they replaced."""
    _add(_changes(added, removed))


def add_quarter_hours(resident_id: int, tallies: Mapping[datetime, Tally]) -> None:
    """Add to these quarter-hours and their days: history with no observations behind it."""
    _add({(resident_id, starts_at): tally for starts_at, tally in tallies.items()})


def replace(resident_id: int, first: datetime, last: datetime) -> None:
    """After a deletion, count afresh each quarter-hour and day from the one holding `first` to that holding `last`."""
    start, end = floor(first, QUARTER_HOUR), floor(last, QUARTER_HOUR) + QUARTER_HOUR
    quarters = QuarterHour.objects.filter(resident=resident_id)
    quarters.filter(starts_at__gte=start, starts_at__lt=end).delete()
    if left := _changes(Observation.objects.filter(resident=resident_id, slot__gte=start, slot__lt=end)):
        _add_to_quarter_hours(left)

    zone = the_home().zone
    days = first.astimezone(zone).date(), last.astimezone(zone).date()
    Day.objects.filter(resident=resident_id, date__range=days).delete()
    (start, _), (_, end) = (day_bounds(day, zone) for day in days)
    _count_days(quarters.filter(starts_at__gte=start, starts_at__lt=end))


def recount_every_day(resident_id: int) -> None:
    Day.objects.filter(resident=resident_id).delete()
    _count_days(QuarterHour.objects.filter(resident=resident_id).iterator())


def observed_in(quarters: QuerySet[QuarterHour]) -> int:
    return sum(quarter.tally.observed for quarter in quarters.iterator())


def _changes(added: Iterable[Observation], removed: Iterable[Observation] = ()) -> Changes:
    changes: dict[tuple[int, datetime], Tally] = defaultdict(Tally)
    for times, observations in ((1, added), (-1, removed)):
        for each in observations:
            tally = changes[each.resident_id, floor(each.slot, QUARTER_HOUR)]
            tally.count(
                each.status,
                each.expression,
                each.model,
                calibrated=each.calibrated,
                negative=each.negative,
                eyes=each.eyes,
                times=times,
            )
    return changes


def _add(changes: Changes) -> None:
    if changes:
        _add_to_quarter_hours(changes)
        _add_to_days(changes)


def _count_days(quarters: Iterable[QuarterHour]) -> None:
    if tallies := {(quarter.resident_id, quarter.starts_at): quarter.tally for quarter in quarters}:
        _add_to_days(tallies)


def _add_to_quarter_hours(changes: Changes) -> None:
    resident_ids, starts = zip(*changes, strict=True)
    tallies = dict(changes)
    for stored in QuarterHour.objects.filter(resident__in=set(resident_ids), starts_at__in=set(starts)):
        if (key := (stored.resident_id, stored.starts_at)) in changes:
            tallies[key] = Tally.total([stored.tally, changes[key]])
    rows = [QuarterHour(resident_id=whose, starts_at=at, **_columns(tally)) for (whose, at), tally in tallies.items()]
    QuarterHour.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["resident", "starts_at"], update_fields=_COUNTS
    )


def _add_to_days(changes: Changes) -> None:
    zone = the_home().zone
    resident_ids, starts = zip(*changes, strict=True)
    dates = {starts_at.astimezone(zone).date() for starts_at in starts}
    found = Day.objects.filter(resident__in=set(resident_ids), date__in=dates)
    stored = {(day.resident_id, day.date): day for day in found}
    days: dict[tuple[int, date], tuple[Tally, Hours]] = {}
    for (resident_id, starts_at), change in changes.items():
        local = starts_at.astimezone(zone)  # Every zone's offset is whole quarter-hours, so none straddles an hour.
        if (key := (resident_id, local.date())) not in days:
            days[key] = (stored[key].tally, stored[key].hours) if key in stored else (Tally(), Hours())
        tally, hours = days[key]
        tally.add(change)
        hours.add(local.hour, change)
    rows = [
        Day(
            resident_id=resident_id,
            date=day,
            readable_by_hour=hours.readable,
            negative_by_hour=hours.negative,
            eyes_read_by_hour=hours.eyes_read,
            eyes_closed_by_hour=hours.eyes_closed,
            **_columns(tally),
        )
        for (resident_id, day), (tally, hours) in days.items()
    ]
    Day.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["resident", "date"],
        update_fields=[*_COUNTS, *BY_HOUR],
    )


def _columns(tally: Tally) -> dict[str, Any]:
    counts = (+tally.expressions, tally.provisional, +tally.gaps, +tally.models, tally.readable, tally.negative)
    return dict(zip(_COUNTS, (*counts, tally.eyes_read, tally.eyes_closed), strict=True))
