"""Loads who stays in a room and what they agreed to, and puts that before `rules.refusal`."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import FilteredRelation, Q, Subquery

from healthcare.home import dated
from healthcare.home.models import Home
from healthcare.home.queries import among, time_after
from healthcare.residents import rules
from healthcare.residents.models import Exclusion, QuietHours, Resident, Stay
from healthcare.residents.rules import Occupant, Refusal, Span

_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class _Stay:
    starts_at: datetime
    ends_at: datetime | None
    occupant: Occupant
    place_ids: set[int] = field(default_factory=set)

    def holds_at(self, moment: datetime) -> bool:
        return dated.holds_at(moment, self.starts_at, self.ends_at)


@dataclass(frozen=True)
class RoomConsent:
    """All that decides whether one room may be observed, within the span for which it was loaded."""

    stays: list[_Stay] = field(default_factory=list)

    def occupants(self, moment: datetime) -> list[Occupant]:
        return [stay.occupant for stay in self.stays if stay.holds_at(moment)]

    def refusals(self, moment: datetime) -> dict[int, Refusal | None]:
        """The decision for everyone who stays here at this moment, by resident id."""
        room = self.occupants(moment)
        return {each.resident_id: rules.refusal(each, room, moment) for each in room}

    def observable_resident(self, place_id: int, moment: datetime) -> int | Refusal:
        """The id of the resident who may be observed at this place and moment, or why nobody may."""
        if not (occupant := self._occupant_of(place_id, moment)):
            return Refusal.NO_RESIDENT
        return rules.refusal(occupant, self.occupants(moment), moment) or occupant.resident_id

    def refused_spans(self, place_id: int, now: datetime, start: datetime, end: datetime) -> list[Span]:
        """When this place may not be observed from `start` to `end`, going by who stays here now."""
        if not (occupant := self._occupant_of(place_id, now)):
            return [Span(start, end, Refusal.NO_RESIDENT)]
        return rules.refused_spans(occupant, self.occupants(now), start, end)

    def is_open_to_a_check(self, now: datetime) -> bool:
        """A placement check reads nobody, but it does look. So whoever is in the room must be open to that."""
        return all(refusal in (None, Refusal.AWAY) for refusal in self.refusals(now).values())

    def _occupant_of(self, place_id: int, moment: datetime) -> Occupant | None:
        return next(
            (each.occupant for each in self.stays if place_id in each.place_ids and each.holds_at(moment)), None
        )


def load_rooms(room_ids: Collection[int], first: datetime, last: datetime) -> defaultdict[int, RoomConsent]:
    """By room id, for each moment from `first` to `last`."""
    end = last + _INSTANT
    consent = FilteredRelation("resident__consents", condition=Q(resident__consents__ends_at=None))
    found = Stay.objects.overlapping(first, end).filter(room__in=among(room_ids)).annotate(consent=consent)
    agreement = ("consent__starts_at", "consent__for_room_mates_only", "consent__held")
    rows = list(found.values_list("resident", "room", "pk", "occupancies__place", "starts_at", "ends_at", *agreement))
    excluded = exclusions_of({row[0] for row in rows}, first, end)
    rooms: defaultdict[int, RoomConsent] = defaultdict(RoomConsent)
    stays: dict[int, _Stay] = {}
    for resident_id, room_id, stay_id, place_id, starts_at, ends_at, consented_at, for_room_mates, held in rows:
        if stay_id not in stays:
            occupant = Occupant(resident_id, consented_at, bool(for_room_mates), excluded[resident_id], bool(held))
            stays[stay_id] = _Stay(starts_at, ends_at, occupant)
            rooms[room_id].stays.append(stays[stay_id])
        stays[stay_id].place_ids.add(place_id)
    return rooms


def refusals_in(room_ids: Collection[int], moment: datetime) -> dict[int, Refusal | None]:
    """The decision for everyone who stays in these rooms at this moment, by resident id."""
    rooms = load_rooms(room_ids, moment, moment).values()
    return {resident_id: why for room in rooms for resident_id, why in room.refusals(moment).items()}


def agreed_in(room_ids: Collection[int], moment: datetime) -> set[int]:
    """Those who are monitored in these rooms, or will be again once a pause or an absence ends."""
    return {resident_id for resident_id, why in refusals_in(room_ids, moment).items() if why not in rules.NOT_AGREED}


def refusal_for(resident: Resident, moment: datetime) -> Refusal | None:
    room_ids = Stay.objects.at(moment).filter(resident=resident).values_list("room", flat=True)
    return refusals_in(list(room_ids), moment).get(resident.pk, Refusal.NO_RESIDENT)


def refusals_between(room_ids: Collection[int], now: datetime, start: datetime, end: datetime) -> dict[int, list[Span]]:
    """When those who stay in these rooms now may not be observed from `start` to `end`, by resident id."""
    rooms = [room.occupants(now) for room in load_rooms(room_ids, min(start, now), max(end, now)).values()]
    return {each.resident_id: rules.refused_spans(each, room, start, end) for room in rooms for each in room}


def exclusions_of(resident_ids: Collection[int], start: datetime, end: datetime) -> defaultdict[int, list[Span]]:
    """Each resident's own pauses, absences, struck-out spans and quiet hours, cut to this stretch of time."""
    spans = defaultdict(list)
    exclusions = Exclusion.objects.overlapping(start, end).filter(resident__in=among(resident_ids)).order_by("why")
    rows = exclusions.values_list("resident", time_after(start, "starts_at"), time_after(end, "ends_at"), "why")
    for resident_id, began, ended, why in rows:
        spans[resident_id].append(
            Span(max(start + began, start), min(end + ended, end) if ended else end, Refusal(why))
        )
    quiet_hours = QuietHours.objects.overlapping(start, end).filter(resident__in=among(resident_ids))
    for hours in quiet_hours.annotate(time_zone=Subquery(Home.objects.values("time_zone"))):
        spans[hours.resident_id].extend(hours.weekly.spans(*hours.within(start, end), ZoneInfo(hours.time_zone)))
    return spans
