"""The last few hours of a whole ward. Screens ask every few seconds, so these read plain columns and few rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Max, Q

from healthcare.timeline.models import Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, tells_more
from recognition.reading import Status


class Counts(NamedTuple):
    readable: int
    negative: int


def best_status_since(resident_ids: Collection[int], since: datetime) -> dict[int, str]:
    """The most telling thing that was seen of each resident. Those with no observation are left out."""
    best: dict[int, str] = {}
    seen = Observation.objects.filter(resident__in=resident_ids, slot__gte=since)
    for resident_id, status in seen.values_list("resident", "status").distinct():
        if resident_id not in best or tells_more(status, than=best[resident_id]):
            best[resident_id] = status
    return best


def quarter_counts(resident_ids: Collection[int], since: datetime) -> defaultdict[int, dict[datetime, Counts]]:
    """By resident id and start. A quarter-hour in which no face was readable is left out."""
    counts: defaultdict[int, dict[datetime, Counts]] = defaultdict(dict)
    rows = QuarterHour.objects.filter(resident__in=resident_ids, starts_at__gte=since, readable__gt=0)
    for resident_id, starts_at, readable, negative in rows.values_list("resident", "starts_at", "readable", "negative"):
        counts[resident_id][starts_at] = Counts(readable, negative)
    return counts


def last_read(quarter_hours: Mapping[int, datetime]) -> dict[int, datetime]:
    """When each resident's face was last read, given the quarter-hour in which that was."""
    residents = defaultdict(list)
    for resident_id, start in quarter_hours.items():
        residents[start].append(resident_id)
    each = (Q(resident__in=ids, slot__gte=start, slot__lt=start + QUARTER_HOUR) for start, ids in residents.items())
    read = Observation.objects.filter(reduce(or_, each, Q(pk__in=[])), status=Status.READ)
    return dict(read.values_list("resident").annotate(Max("slot")))
