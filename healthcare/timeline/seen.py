"""How each resident's time was spent in a span, as far as the sensors could tell."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime

from django.db.models import IntegerField, QuerySet, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from healthcare.home.queries import among
from healthcare.timeline.models import Day, QuarterHour
from recognition.reading import Status

READABLE, PROVISIONAL = "readable", "provisional"


def slots_between(resident_ids: Collection[int], start: datetime, end: datetime) -> defaultdict[int, Counter[str]]:
    """By resident id: slots that were readable, provisional, or a gap of each status. The database adds them up."""
    return _added_up(
        QuarterHour.objects.filter(resident__in=among(resident_ids), starts_at__gte=start, starts_at__lt=end)
    )


def slots_on_days(resident_ids: Collection[int], first: date, last: date) -> defaultdict[int, Counter[str]]:
    """The same, for whole local days."""
    return _added_up(Day.objects.filter(resident__in=among(resident_ids), date__range=(first, last)))


def _added_up(summaries: QuerySet[QuarterHour] | QuerySet[Day]) -> defaultdict[int, Counter[str]]:
    gaps = {each.value: Sum(Cast(KT(f"gaps__{each.value}"), IntegerField())) for each in Status if each != Status.READ}
    sums = {READABLE: Sum("readable"), PROVISIONAL: Sum("provisional"), **gaps}
    slots: defaultdict[int, Counter[str]] = defaultdict(Counter)
    totals = summaries.values_list("resident").annotate(**{f"total_{name}": total for name, total in sums.items()})
    for resident_id, *counts in totals:
        slots[resident_id].update({name: count for name, count in zip(sums, counts, strict=True) if count})
    return slots
