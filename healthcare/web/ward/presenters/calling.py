"""Whether Mien can be relied on just now: faults, phones, duty and silences, in a fixed number of queries."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from healthcare.accounts.models import Role, User
from healthcare.alerts import calls, duty
from healthcare.alerts.models import Silence
from healthcare.alerts.queries import silences_at
from healthcare.faults import services as faults
from healthcare.faults.models import FaultKind
from healthcare.home.models import Unit
from healthcare.web.phones.presenters import OwnPhones, own_phones_of

SHOWN_ANYWAY = (FaultKind.READING, FaultKind.UNREACHED, FaultKind.SENSOR)
"""Ward and wall say for themselves when reading is late, when alerts reach no phone, and whose sensor is silent."""


@dataclass(frozen=True)
class Calling:
    faults: list[str]
    is_stalled: bool
    is_blind: bool
    reaches_a_phone: bool
    called_late: list[str]
    """Units whose alerts reach a phone only once every unit is called."""
    silences: Sequence[Silence] = ()
    takes_duty: bool = False
    on_duty_until: datetime | None = None
    own_phones: OwnPhones | None = None


def calling_for(
    user: User, roles: Collection[str], units: Collection[Unit], resident_ids: Collection[int], now: datetime
) -> Calling:
    takes_duty = Role.CAREGIVER in roles
    return replace(
        _calling(units, now, leave_out=SHOWN_ANYWAY),
        silences=list(silences_at(resident_ids, now).values()),
        takes_duty=takes_duty,
        on_duty_until=duty.on_duty_until(user, now) if takes_duty else None,
        own_phones=own_phones_of(user) if takes_duty else None,
    )


def calling_in(units: Collection[Unit], now: datetime) -> Calling:
    """For a screen that belongs to no one, and so says nothing about a resident."""
    return _calling(units, now, leave_out=[*SHOWN_ANYWAY, FaultKind.UNSEEN])


def _calling(units: Collection[Unit], now: datetime, *, leave_out: Collection[FaultKind]) -> Calling:
    current = [fault for fault in faults.current_in(units) if fault.kind not in leave_out]
    reach = calls.reach(units, now)
    return Calling(
        faults=faults.in_words(current),
        is_stalled=any(fault.kind in faults.STALLED for fault in current),
        is_blind=any(fault.kind in faults.BLIND for fault in current),
        reaches_a_phone=reach.any_phone,
        called_late=sorted(unit.name for unit in reach.called_late),
    )
