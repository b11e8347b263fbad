"""Gathers what the pilot report rests on, in a number of queries that does not grow with the residents."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet, Sum, Value
from django.db.models.functions import Coalesce

from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import alerts_of
from healthcare.alerts.rules import VISIT_COUNTS_WITHIN
from healthcare.care.counting import Alerted, Checked, DayAndNight, Found, Met, count
from healthcare.care.models import Answer, Finding, SpotCheck
from healthcare.care.sight import Sight
from healthcare.home.queries import among, time_after
from healthcare.residents.queries import resting_face_dates
from healthcare.timeline.models import Day

_INSTANT = timedelta(microseconds=1)
_UNCONFIRMED = ("", Outcome.NO_DISTRESS.value)
_SIGHTS = (Sight.IN_VIEW.value, Sight.OUT_OF_VIEW.value)
_MONITORED = Q(sight__in=_SIGHTS)
_IN_VIEW = ExpressionWrapper(Q(sight=Sight.IN_VIEW), BooleanField())


@dataclass(frozen=True)
class Evidence:
    residents: dict[int, DayAndNight]
    """By id. Those who were not monitored are left out."""
    false_since_resting_face: Counter[int]
    outcomes: Counter[str]
    """An alert that is still open has the outcome ""."""
    in_trial: int
    checks_asked: int


def gather(resident_ids: Collection[int], start: datetime, end: datetime, now: datetime, zone: tzinfo) -> Evidence:
    """From `start` up to and including `end`. Alerts that were struck out were about someone else, and are left out."""
    alerts, outcomes, in_trial = _alerts(resident_ids, start, end, now)
    seen = _distress_seen(resident_ids, start, end)
    checked, asked = _checked(resident_ids, start, end)
    days, longest = _days(resident_ids, start, end, zone), (end - start) / timedelta(days=1)
    residents = {}
    for each in {*days, *alerts, *seen, *checked}:
        monitored, read = (min(number, longest) for number in days.get(each, (0, 0)))
        residents[each] = count(alerts[each], seen[each], checked[each], zone, days=monitored, read=read)
    false = Counter(
        resident_id
        for resident_id, taken_at in resting_face_dates(resident_ids).items()
        for alert in alerts[resident_id]
        if alert.is_false and alert.opened_at >= taken_at
    )
    return Evidence(residents, false, outcomes, in_trial, asked)


def _alerts(
    resident_ids: Collection[int], start: datetime, end: datetime, now: datetime
) -> tuple[defaultdict[int, list[Alerted]], Counter[str], int]:
    in_time = F("judged_at") + VISIT_COUNTS_WITHIN
    was_reached = Q(answered_at__range=(F("judged_at"), in_time)) | Q(closed_at__lte=in_time)
    rows = (
        alerts_of(resident_ids)
        .filter(opened_at__range=(start, end))
        .values_list(
            "resident",
            "outcome",
            "trial",
            time_after(start, "opened_at"),
            time_after(start, "closed_at"),
            ExpressionWrapper(was_reached, BooleanField()),
            Coalesce("heeded_at", Value(now)) - F("first_called_at"),
        )
    )
    alerts, outcomes, in_trial = defaultdict(list), Counter[str](), 0
    for resident_id, outcome, trial, opened, closed, reached, wait in rows:
        open_until = start + closed if outcome else now
        confirmed = outcome not in _UNCONFIRMED
        alerts[resident_id].append(Alerted(start + opened, open_until, confirmed, bool(outcome and reached), wait))
        outcomes[outcome] += 1
        in_trial += trial
    return alerts, outcomes, in_trial


def _distress_seen(
    resident_ids: Collection[int], start: datetime, end: datetime
) -> defaultdict[int, list[Found | Met]]:
    seen: defaultdict[int, list[Found | Met]] = defaultdict(list)
    findings = Finding.objects.filter(_MONITORED, resident__in=among(resident_ids), at__range=(start, end))
    for resident_id, after, *rest in findings.values_list(
        "resident", time_after(start, "at"), _IN_VIEW, "lowered_the_bar"
    ):
        seen[resident_id].append(Found(start + after, *rest))
    met = _checks(resident_ids, start, end).filter(_MONITORED, answer=Answer.DISTRESSED)
    for resident_id, *details in met.values_list("resident", "answered_at", _IN_VIEW, "stands_for_hours"):
        seen[resident_id].append(Met(*details))
    return seen


def _checked(
    resident_ids: Collection[int], start: datetime, end: datetime
) -> tuple[defaultdict[int, list[Checked]], int]:
    """Also how many were asked for. Only a check at which staff saw the resident has a sight."""
    kinds = _checks(resident_ids, start, end).values_list("resident", "at_night", "sight")
    weight = F("stands_for_hours")
    checked, asked = defaultdict(list), 0
    for resident_id, at_night, sight, checks, hours, squares in kinds.annotate(
        checks=Count("pk"), hours=Sum(weight), squares=Sum(weight * weight)
    ):
        asked += checks
        if sight in _SIGHTS:
            checked[resident_id].append(Checked(at_night, sight == Sight.IN_VIEW, checks, hours, squares))
    return checked, asked


def _checks(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[SpotCheck]:
    return SpotCheck.objects.filter(resident__in=among(resident_ids), asked_at__range=(start, end))


def _days(resident_ids: Collection[int], start: datetime, end: datetime, zone: tzinfo) -> dict[int, tuple[int, int]]:
    """On how many a sensor reported on each resident, and on how many their face was read."""
    dates = (start.astimezone(zone).date(), max(start, end - _INSTANT).astimezone(zone).date())
    days = Day.objects.filter(resident__in=among(resident_ids), date__range=dates).values_list("resident")
    counts = days.annotate(monitored=Count("date"), read=Count("date", filter=Q(readable__gt=0)))
    return {resident_id: (monitored, read) for resident_id, monitored, read in counts}
