"""Residents, stays and consents.

Beginning or ending a stay, and ending a consent, reach into other apps. They are steps of `healthcare.workflows`, which
audits them. Call those workflows, and not the steps.
"""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.dated import in_words, since_or_now
from healthcare.home.languages import in_english
from healthcare.home.models import Place
from healthcare.home.queries import the_home
from healthcare.home.services import lock_home
from healthcare.residents.models import Consent, Occupancy, Resident, Stay


def lock(resident_id: int) -> None:
    """Make other changes to this resident's consent, observations and alerts wait until the transaction ends."""
    list(Resident.objects.select_for_update(no_key=True).filter(pk=resident_id).values_list("pk"))


def lock_to_change_consent(*resident_ids: int) -> None:
    """`lock`, for each change to a consent, an exclusion or quiet hours. It has web processes load these again."""
    Resident.objects.filter(pk__in=resident_ids).update(consent_version=uuid4())


def lock_those_free(resident_ids: Collection[int]) -> set[int]:
    """`lock` for many, giving those that it got. It waits for none, so it cannot deadlock with a move."""
    free = Resident.objects.select_for_update(no_key=True, skip_locked=True).filter(pk__in=resident_ids)
    return set(free.values_list("pk", flat=True))


@transaction.atomic
def change_details(resident: Resident, *, by: User, **details: object) -> None:
    """The audit log says which details changed, and never their values."""
    changed = {name for name, value in details.items() if getattr(resident, name) != value}
    for name in changed:
        setattr(resident, name, details[name])
    resident.full_clean()
    resident.save(update_fields=changed)
    with in_english():
        names = [str(field.verbose_name) for field in Resident._meta.fields if field.name in changed]
    if changed:
        audit.record(by, Action.CHANGED_DETAILS, resident.pk, detail=", ".join(names))


@transaction.atomic
def begin_stay(resident: Resident, places: Sequence[Place], since: datetime) -> Stay:
    _lock_stays()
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
    _lock_stays()
    lock(resident.pk)
    stay = current_stay(resident, covering=since)
    stay.ends_at = since
    stay.save()
    stay.occupancies.update(ends_at=since)
    return stay


def _lock_stays() -> None:
    lock_home()
    if the_home().clock_is_behind:
        raise ValidationError(
            _("The server's clock is wrong, so this would get the wrong date. Tell your administrator.")
        )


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
    lock_to_change_consent(resident.pk)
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
    audit.record(by, Action.RECORDED_CONSENT, resident.pk)
    return consent


@transaction.atomic
def review_consent(consent: Consent, *, by: User, next_review_on: date) -> None:
    Consent.objects.filter(pk=consent.pk).update(reviewed_at=timezone.now(), review_on=next_review_on)
    audit.record(by, Action.REVIEWED_CONSENT, consent.resident_id)


@transaction.atomic
def hold_consents() -> int:
    """After a restore. Nothing is captured in a room until each consent in it is released."""
    lock_to_change_consent(*Consent.objects.current().values_list("resident", flat=True))
    return Consent.objects.current().update(held=True)


@transaction.atomic
def release_consents(consents: Sequence[Consent], *, by: User) -> None:
    resident_ids = [consent.resident_id for consent in consents]
    lock_to_change_consent(*resident_ids)
    Consent.objects.filter(pk__in=[consent.pk for consent in consents]).update(held=False)
    audit.record_each(by, Action.RELEASED_CONSENT, resident_ids)


def end_consent(resident: Resident, since: datetime) -> None:
    """One that has ended already is put right, if it turns out to have ended sooner."""
    lock_to_change_consent(resident.pk)
    for consent in Consent.objects.reaching_past(since).filter(resident=resident):
        consent.ends_at = max(since, consent.starts_at)
        consent.save(update_fields=["ends_at"])
