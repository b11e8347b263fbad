"""Residents, stays and consents. A backdated change affects other apps, so pages call `workflows`."""

from collections.abc import Sequence
from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.home.compiled import compiled
from healthcare.home.dated import in_words, since_or_now
from healthcare.home.models import Place
from healthcare.home.services import lock_home
from healthcare.residents.models import Consent, Occupancy, Resident, Stay


def lock(resident_id: int) -> None:
    """Make other changes to this resident's consent, observations and alerts wait until the transaction ends."""
    _locked(resident_id)


@compiled
def _locked(resident_id: int) -> QuerySet[Resident, int]:
    return Resident.objects.select_for_update(no_key=True).filter(pk=resident_id).values_list("pk", flat=True)


@transaction.atomic
def admit(name: str, places: Sequence[Place], *, since: datetime | None = None, conditions: str = "") -> Resident:
    """Create a resident and their stay. Nothing is observed until a consent is recorded."""
    resident = save_resident(Resident(name=name, conditions=conditions))
    begin_stay(resident, places, since_or_now(since))
    return resident


def save_resident(resident: Resident) -> Resident:
    resident.full_clean()
    resident.save()
    return resident


@transaction.atomic
def begin_stay(resident: Resident, places: Sequence[Place], since: datetime) -> Stay:
    lock_home()
    if len({place.room_id for place in places}) != 1:
        raise ValidationError(_("A stay covers one or more places, all in one room."))
    if Stay.objects.reaching_past(since).filter(resident=resident).exists():
        raise ValidationError(_("The resident's last stay had not ended at that time."))
    if taken := Occupancy.objects.reaching_past(since).filter(place__in=places).order_by("starts_at").last():
        raise ValidationError(why_taken(taken))
    return create_stays([(resident, places, since)])[0]


def create_stays(wanted: Sequence[tuple[Resident, Sequence[Place], datetime]]) -> list[Stay]:
    """For a caller that holds the home's lock, and has checked that these places are free."""
    stays = Stay.objects.bulk_create(
        Stay(resident=resident, room=places[0].room, starts_at=since) for resident, places, since in wanted
    )
    Occupancy.objects.bulk_create(
        Occupancy(stay=stay, place=place, starts_at=since)
        for stay, (_resident, places, since) in zip(stays, wanted, strict=True)
        for place in places
    )
    return stays


def why_taken(occupancy: Occupancy) -> str:
    if occupancy.ends_at is None:
        message = _("%(place)s belongs to another resident. Record their move or discharge first.")
        return message % {"place": occupancy.place}
    message = _("%(place)s belongs to another resident until %(time)s. Give a later time.")
    return message % {"place": occupancy.place, "time": in_words(occupancy.ends_at)}


@transaction.atomic
def end_stay(resident: Resident, since: datetime) -> Stay:
    lock_home()
    lock(resident.pk)
    stay = current_stay(resident, covering=since)
    stay.ends_at = since
    stay.save()
    stay.occupancies.update(ends_at=since)
    return stay


def current_stay(resident: Resident, *, covering: datetime) -> Stay:
    stay = Stay.objects.current().filter(resident=resident).first()
    if stay is None:
        raise ValidationError(_("This resident has been discharged."))
    if covering < stay.starts_at:
        message = _("That is before the stay in %(room)s began, on %(time)s.")
        raise ValidationError(message % {"room": stay.room, "time": in_words(stay.starts_at)})
    return stay


@transaction.atomic
def record_consent(
    resident: Resident,
    *,
    by: User,
    review_on: date,
    since: datetime | None = None,
    proxy_name: str = "",
    proxy_authority: str = "",
    for_room_mates_only: bool = False,
) -> Consent:
    """Without a proxy, the resident gave it themselves."""
    lock(resident.pk)
    current_stay(resident, covering=timezone.now())  # After a discharge it would lie in wait for their return.
    consent = Consent(
        resident=resident,
        starts_at=since_or_now(since),
        review_on=review_on,
        proxy_name=proxy_name,
        proxy_authority=proxy_authority,
        for_room_mates_only=for_room_mates_only,
        recorded_by=by,
    )
    consent.full_clean()
    if Consent.objects.reaching_past(consent.starts_at).filter(resident=resident).exists():
        raise ValidationError(_("A new consent cannot start before the last one was withdrawn."))
    consent.save()
    return consent


def review_consent(consent: Consent, *, next_review_on: date) -> None:
    Consent.objects.filter(pk=consent.pk).update(reviewed_at=timezone.now(), review_on=next_review_on)


def hold_consents() -> int:
    """After a restore. Nothing is captured in a room until each consent in it is released."""
    return Consent.objects.current().update(held=True)


def release_consents(consents: Sequence[Consent]) -> None:
    Consent.objects.filter(pk__in=[consent.pk for consent in consents]).update(held=False)


def end_consent(resident: Resident, since: datetime) -> None:
    """One that has ended already is put right, if it turns out to have ended sooner."""
    for consent in Consent.objects.reaching_past(since).filter(resident=resident):
        consent.ends_at = max(since, consent.starts_at)
        consent.save(update_fields=["ends_at"])
