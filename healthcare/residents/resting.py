"""Taking, keeping and erasing the resting face. Faces are bytes here: only workers can make sense of them."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents import consent
from healthcare.residents.models import Calibration, EarlierRestingFace, Resident, RestingFace
from healthcare.residents.services import lock

TIME_TO_STEP_OUT = timedelta(seconds=15)
SAMPLES_NEEDED = 6  # A minute of clips.
# An agent that saw the caregiver sends nothing for two minutes. That leaves three in which to find a readable one.
CALIBRATION_LASTS = timedelta(minutes=5)
LAST_CLIP_ARRIVES_WITHIN = timedelta(seconds=20)
EARLIER_FACE_KEPT_FOR = timedelta(days=1)


@transaction.atomic
def begin_calibration(resident: Resident, *, by: User) -> Calibration:
    """Someone says that the resident is calm right now. Pressing twice begins one calibration."""
    lock(resident.pk)
    now = timezone.now()
    if refusal := consent.refusal_for(resident, now):
        raise ValidationError(_("The resting face cannot be taken. %(why)s.") % {"why": refusal.label})
    for earlier in resident.calibrations.filter(state=Calibration.State.GATHERING):
        if state_at(earlier, now) == Calibration.State.FAILED:
            _end(earlier, Calibration.State.FAILED)
    starts_at = now + TIME_TO_STEP_OUT
    calibration, _created = Calibration.objects.get_or_create(
        resident=resident,
        state=Calibration.State.GATHERING,
        defaults={"asked_by": by, "starts_at": starts_at, "deadline": starts_at + CALIBRATION_LASTS},
    )
    audit.record(by, Action.CHANGED_CARE, resident.pk)
    return calibration


def calibrations_under_way(resident_ids: Collection[int]) -> dict[int, Calibration]:
    """By resident id."""
    gathering = Calibration.objects.filter(resident__in=resident_ids, state=Calibration.State.GATHERING)
    return {calibration.resident_id: calibration for calibration in gathering}


@transaction.atomic
def add_sample(calibration: Calibration, slot: datetime, data: bytes, merge: Callable[[list[bytes]], bytes]) -> None:
    """Keep a sample, and with the last one that is needed replace the resident's resting face."""
    lock(calibration.resident_id)
    if not Calibration.objects.filter(pk=calibration.pk, state=Calibration.State.GATHERING).exists():
        return
    calibration.samples.get_or_create(slot=slot, defaults={"data": data})
    samples = [bytes(sample.data) for sample in calibration.samples.order_by("slot")]
    if len(samples) >= SAMPLES_NEEDED:
        _keep_as_earlier(calibration.resident_id)
        store_resting_face(calibration.resident, merge(samples), taken_at=slot)
        _end(calibration, Calibration.State.DONE)


def store_resting_face(resident: Resident, data: bytes, *, taken_at: datetime) -> None:
    RestingFace.objects.update_or_create(resident=resident, defaults={"data": data, "taken_at": taken_at})
    resident.resting_face_dates.create(taken_at=taken_at)


def earlier_face_of(resident: Resident) -> EarlierRestingFace | None:
    return EarlierRestingFace.objects.filter(resident=resident, kept_until__gt=timezone.now()).first()


@transaction.atomic
def put_back_earlier_face(resident: Resident, *, by: User) -> None:
    """What was read against the other face stays as it was read, so this too is a change of resting face."""
    lock(resident.pk)
    if not (earlier := earlier_face_of(resident)):
        raise ValidationError(_("No earlier resting face is kept any more."))
    _cancel(resident)
    RestingFace.objects.filter(resident=resident).update(data=earlier.data, taken_at=earlier.taken_at)
    resident.resting_face_dates.create(taken_at=timezone.now())
    earlier.delete()
    audit.record(by, Action.CHANGED_CARE, resident.pk)


def forget_earlier_faces() -> None:
    EarlierRestingFace.objects.filter(kept_until__lte=timezone.now()).delete()


def resting_face_of(resident_id: int) -> bytes | None:
    return resting_faces_of([resident_id]).get(resident_id)


def resting_faces_of(resident_ids: Collection[int]) -> dict[int, bytes]:
    faces = RestingFace.objects.filter(resident__in=resident_ids).values_list("resident", "data")
    return {resident_id: bytes(data) for resident_id, data in faces}


@transaction.atomic
def cancel_calibration(resident: Resident, *, by: User) -> None:
    _cancel(resident)
    audit.record(by, Action.CHANGED_CARE, resident.pk)


def state_at(calibration: Calibration, now: datetime) -> Calibration.State:
    """One that ran out of time has failed, even if no sweep is running to record that."""
    overdue = calibration.state == Calibration.State.GATHERING and now > calibration.deadline + LAST_CLIP_ARRIVES_WITHIN
    return Calibration.State.FAILED if overdue else Calibration.State(calibration.state)


def fail_overdue_calibrations() -> None:
    """An earlier resting face stays as it was."""
    for calibration in Calibration.objects.filter(state=Calibration.State.GATHERING):
        if state_at(calibration, timezone.now()) == Calibration.State.FAILED:
            _end(calibration, Calibration.State.FAILED)


@transaction.atomic
def erase_resting_face(resident: Resident) -> None:
    _cancel(resident)
    RestingFace.objects.filter(resident=resident).delete()
    EarlierRestingFace.objects.filter(resident=resident).delete()


def erase_if_taken_between(resident: Resident, start: datetime, end: datetime) -> None:
    """A face from a span that was struck out may be someone else's. `taken_at` is that of its last sample."""
    for calibration in resident.calibrations.filter(state=Calibration.State.GATHERING, starts_at__lt=end):
        _end(calibration, Calibration.State.CANCELLED)
    taken_then = Q(taken_at__gte=start, taken_at__lt=end + CALIBRATION_LASTS)
    erased, _counts = RestingFace.objects.filter(taken_then, resident=resident).delete()
    EarlierRestingFace.objects.filter(Q() if erased else taken_then, resident=resident).delete()


def _keep_as_earlier(resident_id: int) -> None:
    """Of several tries in a day, the face from before the first is kept: a second try may be as bad as the first."""
    now = timezone.now()
    EarlierRestingFace.objects.filter(resident=resident_id, kept_until__lte=now).delete()
    if face := RestingFace.objects.filter(resident=resident_id).values("data", "taken_at").first():
        kept = {**face, "kept_until": now + EARLIER_FACE_KEPT_FOR}
        EarlierRestingFace.objects.get_or_create(resident_id=resident_id, defaults=kept)


def _cancel(resident: Resident) -> None:
    for calibration in resident.calibrations.filter(state=Calibration.State.GATHERING):
        _end(calibration, Calibration.State.CANCELLED)


@transaction.atomic
def _end(calibration: Calibration, state: Calibration.State) -> None:
    lock(calibration.resident_id)
    calibration.samples.all().delete()
    Calibration.objects.filter(pk=calibration.pk, state=Calibration.State.GATHERING).update(state=state)
