"""Changes of stay and consent. Each may be backdated: it holds from `since`, and returns what it struck out."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts import submissions
from healthcare.accounts.models import User
from healthcare.alerts import services as alerts
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import rechecks
from healthcare.exports import services as exports
from healthcare.home.dated import in_numbers, since_or_now
from healthcare.home.models import Place
from healthcare.home.services import lock_home
from healthcare.ingest.services import discard_clips_of
from healthcare.residents import exclusions
from healthcare.residents.models import Consent, Resident, Stay
from healthcare.residents.resting import erase_resting_face
from healthcare.residents.rules import Refusal
from healthcare.residents.services import begin_stay, current_stay, end_consent, end_stay, lock
from healthcare.sensors.services import forget_name_of
from healthcare.workflows.striking import Struck, strike_out, strike_out_room_mates


@transaction.atomic
def admit(resident: Resident, places: Sequence[Place], *, by: User, since: datetime | None = None) -> list[Struck]:
    """A new resident, not yet saved, or one who returns. Nothing is observed until a consent is recorded."""
    since, now = _late_by(since)
    resident.full_clean()
    resident.save()
    stay = begin_stay(resident, places, since)
    audit.record(by, Action.ADMITTED, resident.pk, detail=in_numbers(since, now))
    return _arrive(stay, now, by=by)


@transaction.atomic
def move(moves: Mapping[Resident, Sequence[Place]], *, by: User, since: datetime | None = None) -> list[Struck]:
    """Several at once, so that two residents can swap. History, consent and resting face go with each."""
    since, now = _late_by(since)
    struck = []
    for resident in moves:
        end_stay(resident, since)
        audit.record(by, Action.MOVED, resident.pk, detail=in_numbers(since, now))
        struck += strike_out(resident, since, now, by=by)
    for resident, places in moves.items():
        stay = begin_stay(resident, places, since)
        struck += _arrive(stay, now, by=by)
    return struck


@transaction.atomic
def mark_away(
    resident: Resident, *, by: User, expected_back_at: datetime, since: datetime | None = None
) -> list[Struck]:
    since, now = _late_by(since)
    current_stay(resident, covering=since)
    exclusions.begin_absence(resident, since=since, expected_back_at=expected_back_at)
    alerts.hold_for_absence(resident.pk)
    rechecks.end_for_absence(resident.pk)
    audit.record(by, Action.MARKED_AWAY, resident.pk, detail=in_numbers(since, now))
    return strike_out(resident, since, now, by=by)


@transaction.atomic
def withdraw_consent(resident: Resident, *, by: User, since: datetime | None = None) -> list[Struck]:
    """Capture stops with each sensor's next report, for room-mates too. History from before `since` stays."""
    since, now = _late_by(since)
    _stop_observing(resident, since)
    audit.record(by, Action.WITHDREW_CONSENT, resident.pk, detail=in_numbers(since, now))
    struck = strike_out(resident, since, now, by=by)
    for stay in Stay.objects.reaching_past(since).filter(resident=resident):
        struck += strike_out_room_mates(stay, *stay.within(since, now), by=by)
    for stay in Stay.objects.current().filter(room__stays__resident=resident, room__stays__ends_at=None):
        lock(stay.resident_id)
        discard_clips_of(stay.resident)
    return struck


@transaction.atomic
def discharge(resident: Resident, *, by: User, since: datetime | None = None) -> list[Struck]:
    """The consent ends with the stay, so a resident who returns is asked again."""
    since, now = _late_by(since)
    end_stay(resident, since)
    _stop_observing(resident, since)
    exclusions.end_now(resident, Refusal.AWAY)
    alerts.hold_for_absence(resident.pk)
    rechecks.end_for_absence(resident.pk)
    audit.record(by, Action.DISCHARGED, resident.pk, detail=in_numbers(since, now))
    return strike_out(resident, since, now, by=by)


@transaction.atomic
def erase(resident: Resident, *, by: User | None) -> None:
    """All that remains is the audit log, which knows them only as a number."""
    lock_home()
    _refuse_to_forget_a_room_mate(resident)
    if by and resident.alerts.filter(call_at__isnull=False).exists():  # Nothing would tell a nurse-call system to stop.
        raise ValidationError(_("Staff are being called to their room. Try again once that is over."))
    _stop_observing(resident, timezone.now())
    exports.discard_those_of(resident.pk)
    submissions.forget_replies()
    forget_name_of(resident)
    audit.record_erasure(by, resident.pk, resident.stays.order_by("pk").values_list("room__unit", flat=True).last())
    Resident.objects.filter(pk=resident.pk).delete()


def _late_by(since: datetime | None) -> tuple[datetime, datetime]:
    """When the change happened, and now: the same moment unless it is backdated. Takes the home's lock."""
    lock_home()
    now = timezone.now()
    return since_or_now(since) if since else now, now


def _arrive(stay: Stay, now: datetime, *, by: User) -> list[Struck]:
    alerts.follow(stay)
    consent = Consent.objects.current().filter(resident=stay.resident_id).first()
    return strike_out_room_mates(stay, stay.starts_at, consent.starts_at if consent else now, by=by)


def _refuse_to_forget_a_room_mate(resident: Resident) -> None:
    """Mien would no longer know that they are there, and would capture in their room without their agreement."""
    rooms = Stay.objects.current().filter(resident=resident).values("room")
    room_mates = Stay.objects.current().filter(room__in=rooms).exclude(resident=resident).values("resident")
    if Consent.objects.current().filter(resident__in=room_mates, for_room_mates_only=False).exists():
        raise ValidationError(
            _(
                "Mien would forget that they share this room, and capture in it for their room-mate. If they have "
                "left, discharge them first. If not, move one of them, or withdraw the room-mate's consent."
            )
        )


def _stop_observing(resident: Resident, since: datetime) -> None:
    end_consent(resident, since)
    discard_clips_of(resident)
    erase_resting_face(resident)
