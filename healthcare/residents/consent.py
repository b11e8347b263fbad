"""Puts the facts in the database before `rules.refusal`, for a place, a resident or a whole ward."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db.models import OuterRef, Subquery

from healthcare.home.models import Place
from healthcare.residents import rules
from healthcare.residents.models import Consent, Occupancy, Resident, Stay
from healthcare.residents.rules import Occupant, Refusal


def observable_resident(place: Place, moment: datetime) -> int | Refusal:
    """The id of the resident who may be observed at this place and moment, or why nobody may."""
    occupancy = Occupancy.objects.at(moment).filter(place=place)
    resident_id: int | None = occupancy.values_list("stay__resident", flat=True).first()
    if resident_id is None:
        return Refusal.NO_RESIDENT
    return refusals_in([place.room_id], moment).get(resident_id, Refusal.NO_RESIDENT) or resident_id


def refusal_for(resident: Resident, moment: datetime) -> Refusal | None:
    room_ids = Stay.objects.at(moment).filter(resident=resident).values_list("room", flat=True)
    return refusals_in(room_ids, moment).get(resident.pk, Refusal.NO_RESIDENT)


def refusals_in(room_ids: Iterable[int], moment: datetime) -> dict[int, Refusal | None]:
    """The decision for everyone who stays in these rooms at this moment, by resident id."""
    consent = Consent.objects.current().filter(resident=OuterRef("resident"))
    stays = Stay.objects.at(moment).filter(room__in=room_ids).annotate(since=Subquery(consent.values("starts_at")))
    rooms: dict[int, list[Occupant]] = defaultdict(list)
    for room_id, resident_id, consented_at in stays.values_list("room", "resident", "since"):
        rooms[room_id].append(Occupant(resident_id, consented_at))
    return {each.resident_id: rules.refusal(each, room, moment) for room in rooms.values() for each in room}
