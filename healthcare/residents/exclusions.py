"""Time that a consent leaves out: pauses, quiet hours, being away, and spans that were not the resident."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents.models import Exclusion, QuietHours, Resident
from healthcare.residents.rules import PAUSE_LASTS, Refusal, Weekly
from healthcare.residents.services import lock_to_change_consent


@transaction.atomic
def pause(resident: Resident, *, by: User) -> None:
    """It ends by itself. Pausing again starts the time afresh."""
    lock_to_change_consent(resident.pk)
    now = timezone.now()
    until = now + PAUSE_LASTS
    if not Exclusion.objects.at(now).filter(resident=resident, why=Refusal.PAUSED).update(ends_at=until):
        Exclusion.objects.create(resident=resident, why=Refusal.PAUSED, starts_at=now, ends_at=until)
    audit.record(by, Action.PAUSED, resident.pk)


@transaction.atomic
def resume(resident: Resident, *, by: User) -> None:
    if end_now(resident, Refusal.PAUSED):
        audit.record(by, Action.RESUMED, resident.pk)


@transaction.atomic
def begin_absence(resident: Resident, *, since: datetime, expected_back_at: datetime) -> None:
    """For someone who is away already, this changes when they are expected."""
    lock_to_change_consent(resident.pk)
    if expected_back_at <= timezone.now():
        raise ValidationError(_("The expected return must be in the future."))
    absence, _created = Exclusion.objects.get_or_create(
        resident=resident,
        why=Refusal.AWAY,
        ends_at=None,
        defaults={"starts_at": since, "expected_back_at": expected_back_at},
    )
    absence.starts_at, absence.expected_back_at = min(absence.starts_at, since), expected_back_at
    absence.save()


@transaction.atomic
def mark_back(resident: Resident, *, by: User) -> None:
    """Only a person ends an absence: whoever is in the chair at the expected time may be someone else."""
    if end_now(resident, Refusal.AWAY):
        audit.record(by, Action.MARKED_BACK, resident.pk)


def mark_not_the_resident(resident: Resident, start: datetime, end: datetime) -> None:
    lock_to_change_consent(resident.pk)
    Exclusion.objects.create(resident=resident, why=Refusal.NOT_THE_RESIDENT, starts_at=start, ends_at=end)


@transaction.atomic
def add_quiet_hours(resident: Resident, weekly: Weekly, *, by: User) -> None:
    lock_to_change_consent(resident.pk)
    QuietHours.objects.get_or_create(
        resident=resident,
        weekdays=sorted(weekly.weekdays),
        from_time=weekly.from_time,
        to_time=weekly.to_time,
        ends_at=None,
        defaults={"starts_at": timezone.now()},
    )
    audit.record(by, Action.CHANGED_QUIET_HOURS, resident.pk)


@transaction.atomic
def end_quiet_hours(hours: QuietHours, *, by: User) -> None:
    lock_to_change_consent(hours.resident_id)
    QuietHours.objects.current().filter(pk=hours.pk).update(ends_at=timezone.now())
    audit.record(by, Action.CHANGED_QUIET_HOURS, hours.resident_id)


def end_now(resident: Resident, why: Refusal) -> bool:
    """A step of a change that its caller audits. False if there was nothing to end."""
    lock_to_change_consent(resident.pk)
    now = timezone.now()
    return bool(Exclusion.objects.at(now).filter(resident=resident, why=why).update(ends_at=now))
