from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from functools import cache

from django.db.models import Case, Exists, OuterRef, QuerySet

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import units_of
from healthcare.home.models import Place, Unit
from healthcare.home.queries import among, corridor_order
from healthcare.residents.models import (
    Calibration,
    Consent,
    Exclusion,
    Occupancy,
    Resident,
    RestingFace,
    RestingFaceDate,
    Stay,
    bed_name,
)


@cache
def _bed() -> Case:
    return bed_name(stay=OuterRef("pk"))


def with_beds(stays: QuerySet[Stay]) -> QuerySet[Stay]:
    """So that `Stay.where` costs no query."""
    return stays.annotate(bed=_bed())  # type: ignore[no-redef]


def latest_stays() -> QuerySet[Stay]:
    """One for each resident: where they stay, or stayed last."""
    return Stay.objects.filter(~Exists(Stay.objects.filter(resident=OuterRef("resident"), pk__gt=OuterRef("pk"))))


def stays_known_to(user: User, *roles: Role) -> QuerySet[Stay]:
    """A resident's whole record goes with them from unit to unit, and remains with the last after a discharge."""
    stays = with_beds(latest_stays().filter(room__unit__in=units_of(user, *roles)))
    return stays.order_by(*corridor_order("room__"), "resident__name").select_related("resident", "room__unit")


def stays_cared_for_by(user: User) -> QuerySet[Stay]:
    """The current stays of the residents whose observations this user may see."""
    return stays_known_to(user, *CARE_ROLES).filter(ends_at=None)


def current_stays_in(units: Collection[Unit]) -> QuerySet[Stay]:
    stays = Stay.objects.current().filter(room__unit__in=units)
    return stays.order_by(*corridor_order("room__")).select_related("room__unit")


def occupants_of(places: Iterable[Place]) -> dict[int, Resident]:
    """By place id. A free place is left out."""
    occupied = Occupancy.objects.current().filter(place__in=places).select_related("stay__resident")
    return {each.place_id: each.stay.resident for each in occupied}


def room_mates_of(stay: Stay) -> QuerySet[Stay]:
    others = Stay.objects.current().filter(room=stay.room_id).exclude(pk=stay.pk)
    return with_beds(others).select_related("resident", "room")


def time_stayed(resident_ids: Collection[int], start: datetime, end: datetime) -> dict[int, timedelta]:
    """How much of this span each spent as a resident of the home, by id. Those who spent none are left out."""
    stayed: dict[int, timedelta] = {}
    stays = Stay.objects.overlapping(start, end).filter(resident__in=among(resident_ids))
    for resident_id, came, left in stays.values_list("resident", "starts_at", "ends_at"):
        stayed[resident_id] = stayed.get(resident_id, timedelta()) + (min(left or end, end) - max(came, start))
    return stayed


def current_consents(resident_ids: Collection[int]) -> dict[int, Consent]:
    return {each.resident_id: each for each in Consent.objects.current().filter(resident__in=among(resident_ids))}


def consents_held() -> QuerySet[Consent]:
    """Those that came from a backup, and wait for a review."""
    return Consent.objects.current().filter(held=True)


def consents_held_for(user: User) -> QuerySet[Consent]:
    """Those that this administrator is to review."""
    residents = stays_known_to(user, Role.ADMINISTRATOR).values("resident")
    return consents_held().filter(resident__in=residents)


def ever_consented(resident_ids: Collection[int]) -> set[int]:
    return set(Consent.objects.filter(resident__in=among(resident_ids)).values_list("resident", flat=True))


def exclusions_at(resident_ids: Collection[int], now: datetime) -> dict[tuple[int, str], Exclusion]:
    """By resident id and reason."""
    return {
        (each.resident_id, each.why): each
        for each in Exclusion.objects.at(now).filter(resident__in=among(resident_ids))
    }


def resting_face_dates(resident_ids: Collection[int]) -> dict[int, datetime]:
    return dict(RestingFace.objects.filter(resident__in=among(resident_ids)).values_list("resident", "taken_at"))


def resting_face_changes(resident_id: int) -> list[datetime]:
    return resting_face_changes_of([resident_id])[resident_id]


def resting_face_changes_of(resident_ids: Collection[int]) -> dict[int, list[datetime]]:
    """Each time that it was taken again, in order. The first changed nothing, since nothing was readable before it."""
    taken: dict[int, list[datetime]] = {resident_id: [] for resident_id in resident_ids}
    dates = RestingFaceDate.objects.filter(resident__in=among(resident_ids)).order_by("taken_at")
    for resident_id, taken_at in dates.values_list("resident", "taken_at"):
        taken[resident_id].append(taken_at)
    return {resident_id: times[1:] for resident_id, times in taken.items()}


def latest_calibrations(resident_ids: Collection[int], since: datetime) -> dict[int, Calibration]:
    calibrations = Calibration.objects.filter(resident__in=among(resident_ids), deadline__gt=since).order_by("pk")
    return {calibration.resident_id: calibration for calibration in calibrations}
