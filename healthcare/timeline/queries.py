"""Reads of one resident's history. Callers get the resident from `residents.queries`, which knows who is asking."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime

from django.db.models import Count, QuerySet

from healthcare.home.queries import among
from healthcare.residents.models import Stay
from healthcare.sensors.models import Placement
from healthcare.timeline.models import Day, Observation
from healthcare.timeline.rules import SLOT
from healthcare.timeline.usual import ReadDay
from recognition.reading import Status


def observations(resident_id: int, start: datetime, end: datetime) -> QuerySet[Observation]:
    return Observation.objects.filter(resident=resident_id, slot__gte=start, slot__lt=end).order_by("slot")


def statuses(resident_id: int, start: datetime, end: datetime) -> Counter[str]:
    return Counter(observations(resident_id, start, end).values_list("status", flat=True))


def coverage_by_sensor(sensor_ids: Collection[int], start: datetime, end: datetime) -> dict[int, float]:
    """The share of that time in which each sensor gave a face that was read. Those that gave none are left out."""
    rooms = Placement.objects.overlapping(start, end).filter(sensor__in=among(sensor_ids)).values("place__room")
    stays = Stay.objects.overlapping(start, end).filter(room__in=rooms)
    residents = list(stays.values_list("resident", flat=True))  # Observations are indexed by resident.
    read = Observation.objects.filter(resident__in=among(residents), slot__gte=start, slot__lt=end, status=Status.READ)
    counts = read.filter(sensor__in=among(sensor_ids)).values_list("sensor").annotate(Count("pk"))
    return {sensor_id: count * SLOT / (end - start) for sensor_id, count in counts}


def read_days(resident_ids: Collection[int], first: date, last: date) -> defaultdict[int, list[ReadDay]]:
    """The days on which anything was readable, by resident id and in order."""
    found: defaultdict[int, list[ReadDay]] = defaultdict(list)
    days = Day.objects.filter(resident__in=among(resident_ids), date__range=(first, last), readable__gt=0).order_by(
        "date"
    )
    for resident_id, day, readable, negative, models in days.values_list(
        "resident", "date", "readable", "negative", "read_by"
    ):
        found[resident_id].append(ReadDay(day, readable, negative, frozenset(models)))
    return found
