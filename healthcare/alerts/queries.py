from collections.abc import Collection
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import units_of
from healthcare.alerts.escalation import DUTY_LASTS
from healthcare.alerts.models import Alert, Duty, Episode, Event, Outcome, Silence
from healthcare.alerts.models.alert import bed_of_alert
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery
from healthcare.home.models import Unit
from healthcare.home.queries import among
from healthcare.residents.models import Stay
from healthcare.residents.queries import latest_stays, stays_known_to


def answerable_by(user: User) -> QuerySet[Alert]:
    """Also those of other units that have called them. `is_theirs` is false for these: show no record."""
    now = timezone.now()
    theirs = Q(resident__in=_residents_of(user))
    everyone = Event.objects.filter(alert=OuterRef("pk"), level=Level.EVERY_UNIT)
    may_carry = Q(target__user=user) | Q(target__level__gt=Level.NOBODY, target__unit=None)
    rang = Delivery.objects.filter(may_carry, alert=OuterRef("pk"))
    called = (Exists(_duty_of(user, now)) & (Exists(everyone) | Exists(rang))) | Q(answered_by=user)
    lately = Q(closed_at=None) | Q(closed_at__gt=now - DUTY_LASTS)  # A message may be opened after the close.
    return _shown(Alert.objects.filter(theirs | (called & lately)), now).annotate(is_theirs=theirs)  # type: ignore[no-redef]


def open_alerts_for(user: User) -> list[Alert]:
    """Those of their own units, those that they have answered, and while on duty those that call every unit."""
    now = timezone.now()
    if not (alerts := list(_shown(Alert.objects.filter(closed_at=None), now))):
        return []
    theirs = set(_residents_of(user).filter(resident__in=[alert.resident_id for alert in alerts]))
    is_called = any(alert.level == Level.EVERY_UNIT for alert in alerts) and _duty_of(user, now).exists()
    for alert in alerts:
        alert.is_theirs = alert.resident_id in theirs
    return [
        alert
        for alert in alerts
        if alert.is_theirs or alert.answered_by_id == user.pk or (is_called and alert.level == Level.EVERY_UNIT)
    ]


def open_alerts_in(units: Collection[Unit]) -> QuerySet[Alert]:
    """For a screen that belongs to no one: these units' alerts, and those that call every unit."""
    here = Q(room__unit__in=units) | Q(level=Level.EVERY_UNIT)
    return _shown(Alert.objects.filter(here, closed_at=None), timezone.now())


def silences_at(resident_ids: Collection[int], now: datetime) -> dict[int, Silence]:
    silences = Silence.objects.at(now).filter(resident__in=among(resident_ids)).select_related("resident", "by")
    return {silence.resident_id: silence for silence in silences.order_by("ends_at")}


def alerts_of(resident_ids: Collection[int]) -> QuerySet[Alert]:
    """Without those that were struck out, which were about someone else."""
    return Alert.objects.filter(resident__in=among(resident_ids), struck_out=False)


def opened_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Alert]:
    return alerts_of(resident_ids).filter(opened_at__gte=start, opened_at__lt=end)


def spans_of_distress(resident_id: int, since: datetime) -> list[tuple[datetime, datetime]]:
    """From the start of each alert's distress until it was closed, unless staff saw none."""
    alerts = alerts_of([resident_id]).exclude(outcome=Outcome.NO_DISTRESS).exclude(closed_at__lt=since)
    return [(start, end or timezone.now()) for start, end in alerts.values_list("distressed_since", "closed_at")]


def to_hand_over(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Alert]:
    """Those that were open in this span, and those that are open now."""
    alerts = alerts_of(resident_ids).filter(Q(closed_at=None) | Q(closed_at__gte=start, opened_at__lte=end))
    alerts = alerts.annotate(bed=bed_of_alert())  # type: ignore[no-redef]
    return alerts.select_related("resident", "room__unit", "answered_by", "closed_by").order_by("opened_at")


def stays_to_hand_over(user: User, since: datetime) -> QuerySet[Stay]:
    """Also of those who have left, if that was since then or their alert is still open."""
    left_open = Exists(Alert.objects.filter(resident=OuterRef("resident"), closed_at=None))
    return stays_known_to(user, *CARE_ROLES).filter(Q(ends_at=None) | Q(ends_at__gt=since) | left_open)


def episodes_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Episode]:
    episodes = Episode.objects.filter(resident__in=among(resident_ids), ends_at__gte=start, starts_at__lt=end)
    return episodes.defer("sustained_slots")


def _residents_of(user: User) -> QuerySet[Stay, int]:
    return latest_stays().filter(room__unit__in=units_of(user, *CARE_ROLES)).values_list("resident", flat=True)


def _duty_of(user: User, now: datetime) -> QuerySet[Duty]:
    return Duty.objects.filter(user=user, ends_at__gt=now, user__memberships__role=Role.CAREGIVER)


def _shown(alerts: QuerySet[Alert], now: datetime) -> QuerySet[Alert]:
    silence = Silence.objects.at(now).filter(resident=OuterRef("resident")).values("ends_at")[:1]
    alerts = alerts.annotate(silenced_until=Subquery(silence))  # type: ignore[no-redef]  # The model has its default.
    alerts = alerts.annotate(bed=bed_of_alert())  # type: ignore[no-redef]
    return alerts.select_related("resident", "room__unit", "answered_by", "closed_by")
