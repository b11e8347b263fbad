"""Whether Mien can be relied on just now: faults, phones, duty and silences, in a fixed number of queries."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from healthcare.accounts.models import Membership, Role, User
from healthcare.accounts.queries import unit_ids_of
from healthcare.alerts.models import Silence
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Target
from healthcare.faults import services as faults
from healthcare.faults.models import Fault, FaultKind
from healthcare.home.compiled import compiled
from healthcare.home.models import Unit
from healthcare.residents.queries import stays_cared_for_by

SHOWN_ANYWAY = (FaultKind.READING, FaultKind.UNREACHED, FaultKind.SENSOR)
"""Ward and wall say for themselves when reading is late, when alerts reach no phone, and whose sensor is silent."""


@dataclass(frozen=True)
class Calling:
    faults: list[str]
    is_stalled: bool
    reaches_a_phone: bool
    called_late: list[str]
    """Units whose alerts reach a phone only once every unit is called."""
    silences: Sequence[Silence] = ()
    takes_duty: bool = False
    on_duty_until: datetime | None = None


def calling_for(user: User, now: datetime) -> Calling:
    duty = list(user.memberships.filter(role=Role.CAREGIVER).values_list("user__duty__ends_at", flat=True)[:1])
    return replace(
        _calling(unit_ids_of(user.pk), now, leave_out=SHOWN_ANYWAY),
        silences=_silences_for(user.pk, now),
        takes_duty=bool(duty),
        on_duty_until=next((ends_at for ends_at in duty if ends_at and ends_at > now), None),
    )


def calling_in(unit_ids: Collection[int], now: datetime) -> Calling:
    """For a screen that belongs to no one, and so says nothing about a resident."""
    return _calling(list(unit_ids), now, leave_out=[*SHOWN_ANYWAY, FaultKind.UNSEEN])


def _calling(unit_ids: list[int], now: datetime, *, leave_out: Collection[FaultKind]) -> Calling:
    current = [fault for fault in faults_in(unit_ids) if fault.kind not in leave_out]
    rows = _reach_of(unit_ids, now)
    return Calling(
        faults=faults.in_words(current),
        is_stalled=any(fault.kind in faults.URGENT for fault in current),
        reaches_a_phone=any(ever for _name, ever, _soon in rows),
        called_late=[name for name, ever, soon in rows if ever and not soon],
    )


@compiled
def faults_in(unit_ids: list[int]) -> QuerySet[Fault]:
    return faults.current().filter(Q(room=None) | Q(room__unit__in=unit_ids))


@compiled
def _reach_of(unit_ids: list[int], now: datetime) -> QuerySet[Unit, tuple[str, bool, bool]]:
    here = Q(unit=OuterRef("pk")) | Q(unit=None)
    working = Target.objects.proven().filter(Q(user=None) | Q(user__duty__ends_at__gt=now), failing_since=None)
    carried = Membership.objects.filter(here, role=Role.CAREGIVER, user__in=working.values("user"))
    shared = working.filter(here, level__in=[Level.CAREGIVERS, Level.SENIOR])
    reach = Unit.objects.filter(pk__in=unit_ids).annotate(ever=Exists(working), soon=Exists(carried) | Exists(shared))
    return reach.order_by("name").values_list("name", "ever", "soon")


@compiled
def _silences_for(user_id: int, now: datetime) -> QuerySet[Silence]:
    silences = Silence.objects.at(now).filter(resident__in=stays_cared_for_by(user_id).values("resident"))
    return silences.select_related("resident", "by").order_by("ends_at")
