from collections.abc import Collection
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.alerts.escalation import DUTY_LASTS
from healthcare.alerts.models import Alert, Duty, Event, Silence
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery
from healthcare.residents.queries import stays_known_to


def answerable_by(user: User) -> QuerySet[Alert]:
    """Also those of other units that have called them. `is_theirs` is false for these: show no record."""
    now = timezone.now()
    return _answerable_by(user.pk, now, now - DUTY_LASTS)  # A message may be opened after the close.


def _answerable_by(user: int, now: datetime, closed_after: datetime) -> QuerySet[Alert]:
    theirs = Q(resident__in=stays_known_to(user, *CARE_ROLES).values("resident"))
    on_duty = Exists(Duty.objects.filter(user=user, ends_at__gt=now, user__memberships__role=Role.CAREGIVER))
    everyone = Event.objects.filter(alert=OuterRef("pk"), level=Level.EVERY_UNIT)
    may_carry = Q(target__user=user) | Q(target__level__gt=Level.NOBODY, target__unit=None)
    rang = Delivery.objects.filter(may_carry, alert=OuterRef("pk"))
    called = (on_duty & (Exists(everyone) | Exists(rang))) | Q(answered_by=user)
    lately = Q(closed_at=None) | Q(closed_at__gt=closed_after)
    return _shown(Alert.objects.filter(theirs | (called & lately)), now).annotate(is_theirs=theirs)  # type: ignore[no-redef]


def open_alerts_for(user: User) -> list[Alert]:
    now = timezone.now()
    concerns_them = Q(is_theirs=True) | Q(level=Level.EVERY_UNIT) | Q(answered_by=user)
    return list(_answerable_by(user.pk, now, now).filter(concerns_them, closed_at=None))


def open_alerts_in(unit_ids: Collection[int]) -> QuerySet[Alert]:
    """For a screen that belongs to no one: these units' alerts, and those that call every unit."""
    here = Q(room__unit__in=unit_ids) | Q(level=Level.EVERY_UNIT)
    return _shown(Alert.objects.filter(here, closed_at=None), timezone.now())


def silences_at(resident_ids: Collection[int], now: datetime) -> dict[int, Silence]:
    silences = Silence.objects.at(now).filter(resident__in=resident_ids).select_related("by")
    return {silence.resident_id: silence for silence in silences}


def _shown(alerts: QuerySet[Alert], now: datetime) -> QuerySet[Alert]:
    silence = Silence.objects.at(now).filter(resident=OuterRef("resident")).values("ends_at")[:1]
    alerts = alerts.annotate(silenced_until=Subquery(silence))  # type: ignore[no-redef]  # The model has its default.
    return alerts.select_related("resident", "room__unit", "answered_by", "closed_by")
