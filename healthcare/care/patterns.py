"""What staff found for one resident, and what came after each thing that they did. These are counts, not causes."""

from collections import Counter
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import opened_between
from healthcare.care.models import FOUND, CareAction, Comforts, Help, Result

LOOKS_BACK = timedelta(weeks=12)
PARTS_OF_THE_DAY = ("00\N{EN DASH}06", "06\N{EN DASH}12", "12\N{EN DASH}18", "18\N{EN DASH}24")
HOURS_IN_A_PART = 24 // len(PARTS_OF_THE_DAY)
NO_CLAIM = _(
    "These counts do not show what caused the relief. Staff often do several things at once, and pain can pass by "
    "itself."
)


class Followed(NamedTuple):
    action: Help
    rechecked: int
    """Rechecks at which staff saw the resident after this action, however often it was recorded before each."""
    relieved: int
    not_rechecked: int
    """Times that it was done with no such recheck."""


def comforts_of(resident_id: int) -> str:
    return Comforts.objects.filter(resident=resident_id).values_list("text", flat=True).first() or ""


def causes_by_time_of_day(resident_id: int, start: datetime, end: datetime, zone: tzinfo) -> dict[Outcome, list[int]]:
    """Closed alerts, by the part of the day in which the distress began. Outcomes that never came are left out."""
    closed = opened_between([resident_id], start, end).exclude(outcome="")
    counts = Counter(
        (outcome, since.astimezone(zone).hour // HOURS_IN_A_PART)
        for outcome, since in closed.values_list("outcome", "distressed_since")
    )
    rows = {outcome: [counts[outcome, part] for part in range(len(PARTS_OF_THE_DAY))] for outcome in Outcome}
    return {outcome: row for outcome, row in rows.items() if any(row)}


def what_followed(resident_id: int, start: datetime, end: datetime) -> list[Followed]:
    """Each action that was tried, with those most often followed by relief first."""
    seen = Q(recheck__result__in=FOUND)
    tried = CareAction.objects.filter(resident=resident_id, at__gte=start, at__lt=end)
    counts = tried.values_list("kind").annotate(
        rechecked=Count("recheck", filter=seen, distinct=True),
        relieved=Count("recheck", filter=Q(recheck__result=Result.RELIEVED), distinct=True),
        not_rechecked=Count("pk") - Count("pk", filter=seen),
    )
    followed = (Followed(Help(kind), *numbers) for kind, *numbers in counts)
    return sorted(followed, key=lambda each: (-each.relieved, each.rechecked, each.action))
