"""The last few hours of a whole ward. Screens ask every few seconds, so these read plain columns and few rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import reduce
from operator import or_

from django.db.models import Max, Q

from healthcare.home.queries import among, time_after
from healthcare.timeline.models import Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, tells_more
from recognition.reading import Status

Counts = tuple[int, int]
"""Slots that were readable, and those of them that were negative."""


def best_status_between(resident_ids: Collection[int], since: datetime, now: datetime) -> dict[int, str]:
    """The most telling thing that was seen of each resident. Those with no observation are left out."""
    best: dict[int, str] = {}
    seen = Observation.objects.filter(resident__in=among(resident_ids), slot__range=(since, now + SLOT))
    for resident_id, status in seen.values_list("resident", "status").distinct():
        if resident_id not in best or tells_more(status, than=best[resident_id]):
            best[resident_id] = status
    return best


def quarter_counts(resident_ids: Collection[int], since: datetime, count: int) -> dict[int, list[Counts]]:
    """By resident id: this many quarter-hours in order, of which the first starts at `since`."""
    counts = {resident_id: [(0, 0)] * count for resident_id in resident_ids}
    span = Q(starts_at__gte=since, starts_at__lt=since + count * QUARTER_HOUR)
    rows = QuarterHour.objects.filter(span, resident__in=among(resident_ids), readable__gt=0)
    for resident_id, after, readable, negative in rows.values_list(
        "resident", time_after(since, "starts_at"), "readable", "negative"
    ):
        counts[resident_id][after // QUARTER_HOUR] = readable, negative
    return counts


def last_read(quarter_hours: Mapping[int, datetime]) -> dict[int, datetime]:
    """When each resident's face was last read, given the quarter-hour in which that was."""
    residents = defaultdict(list)
    for resident_id, start in quarter_hours.items():
        residents[start].append(resident_id)
    each = (
        Q(resident__in=among(ids), slot__gte=start, slot__lt=start + QUARTER_HOUR) for start, ids in residents.items()
    )
    read = Observation.objects.filter(reduce(or_, each, Q(pk__in=[])), status=Status.READ)
    return dict(read.values_list("resident").annotate(Max("slot")))
