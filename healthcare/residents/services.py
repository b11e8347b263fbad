"""Stays and consents. Ending either reaches into other apps, so callers go through `healthcare.workflows`."""

from collections.abc import Sequence
from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.home.dated import since_or_now
from healthcare.home.models import Place
from healthcare.residents.models import Consent, Occupancy, Resident, Stay


def lock(resident_id: int) -> None:
    """Make other changes to this resident's consent, observations and alerts wait until the transaction ends."""
    Resident.objects.select_for_update(no_key=True).values("pk").get(pk=resident_id)


@transaction.atomic
def admit(name: str, places: Sequence[Place], *, since: datetime | None = None, conditions: str = "") -> Resident:
    """Create a resident and their stay. Nothing is observed until a consent is recorded."""
    since = since_or_now(since)
    if len({place.room_id for place in places}) != 1:
        raise ValidationError(_("A stay covers one or more places, all in one room."))
    if taken := Occupancy.objects.reaching_past(since).filter(place__in=places).first():
        raise ValidationError(_("%(place)s belongs to another resident at that time.") % {"place": taken.place})
    resident = Resident(name=name, conditions=conditions)
    resident.full_clean()
    resident.save()
    stay = Stay.objects.create(resident=resident, room=places[0].room, starts_at=since)
    Occupancy.objects.bulk_create(Occupancy(stay=stay, place=place, starts_at=since) for place in set(places))
    return resident


@transaction.atomic
def end_stay(resident: Resident) -> None:
    now = timezone.now()
    Occupancy.objects.current().filter(stay__resident=resident).update(ends_at=now)
    Stay.objects.current().filter(resident=resident).update(ends_at=now)


@transaction.atomic
def record_consent(
    resident: Resident,
    *,
    by: User,
    review_on: date,
    since: datetime | None = None,
    proxy_name: str = "",
    proxy_authority: str = "",
) -> Consent:
    """Without a proxy, the resident gave it themselves."""
    lock(resident.pk)
    consent = Consent(
        resident=resident,
        starts_at=since_or_now(since),
        review_on=review_on,
        proxy_name=proxy_name,
        proxy_authority=proxy_authority,
        recorded_by=by,
    )
    consent.full_clean()
    if Consent.objects.reaching_past(consent.starts_at).filter(resident=resident).exists():
        raise ValidationError(_("A new consent cannot start before the last one was withdrawn."))
    consent.save()
    return consent


def end_consent(resident: Resident) -> None:
    Consent.objects.current().filter(resident=resident).update(ends_at=timezone.now())
