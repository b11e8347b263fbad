"""Striking out: what was filed under a resident for a span is deleted, with all that was made of it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts.deciding import strike_out_unfounded
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import findings
from healthcare.exports import services as exports
from healthcare.home.dated import in_numbers
from healthcare.ingest.services import discard_clips_of
from healthcare.residents import resting
from healthcare.residents.exclusions import mark_not_the_resident
from healthcare.residents.models import Resident, Stay
from healthcare.residents.services import lock
from healthcare.timeline import services as timeline

LONGEST_BY_HAND = timedelta(hours=24)


@dataclass(frozen=True)
class Struck:
    resident: Resident
    start: datetime
    end: datetime


@transaction.atomic
def not_the_resident(resident: Resident, start: datetime, end: datetime, *, by: User) -> list[Struck]:
    """Someone else was alone in the resident's place. Clips from then that arrive later are dropped too."""
    if not start < end <= timezone.now():
        raise ValidationError(_("The span must end after it starts, and not in the future."))
    if end - start > LONGEST_BY_HAND:
        raise ValidationError(_("Strike out at most 24 hours at a time."))
    mark_not_the_resident(resident, start, end)
    struck = strike_out(resident, start, end, by=by)
    if not struck:  # It still drops late clips, and may have erased the resting face.
        audit.record(by, Action.STRUCK_OUT, resident.pk, detail=in_numbers(start, end))
    return struck


def strike_out(resident: Resident, start: datetime, end: datetime, *, by: User) -> list[Struck]:
    """Empty if nothing had been filed. It is never given to anyone else: nobody knows whose face it was."""
    if start >= end:
        return []
    lock(resident.pk)
    discard_clips_of(resident, between=(start, end))
    resting.erase_if_taken_between(resident, start, end)
    if not timeline.delete_between(resident.pk, start, end):
        return []
    strike_out_unfounded(resident.pk, start, end, by=by)
    findings.look_again(resident, start, end)
    exports.discard_those_of(resident.pk)
    audit.record(by, Action.STRUCK_OUT, resident.pk, detail=in_numbers(start, end))
    return [Struck(resident, start, end)]


def strike_out_room_mates(stay: Stay, start: datetime, end: datetime, *, by: User) -> list[Struck]:
    """For a span in which this stay's resident was in the room without having agreed."""
    others = Stay.objects.overlapping(start, end).filter(room=stay.room_id).exclude(resident=stay.resident_id)
    return [struck for other in others for struck in strike_out(other.resident, *other.within(start, end), by=by)]
