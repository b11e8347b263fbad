"""Gives each row a berth, drafting the units, rooms and places that the home lacks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.home.models import Place, Room, Unit
from healthcare.home.queries import berths
from healthcare.home.services import berth_names, new_berth
from healthcare.residents.models import Occupancy, Stay
from healthcare.residents.services import why_taken
from healthcare.timeline.models import QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR
from healthcare.workflows.importing.records import ResidentRecord

RoomKey = tuple[str, str]


class Building:
    """Loaded in a few queries, however many rows there are. Drafts are unsaved rows."""

    def __init__(self, entries: Sequence[ResidentRecord], *, only: Collection[Unit] | None) -> None:
        """`only` limits it to these units, and then none is added."""
        self.new_units: list[Unit] = []
        self.new_rooms: list[Room] = []
        self.new_places: list[Place] = []
        self._may_add_units = only is None
        self._units = {_unit_key(unit.name): unit for unit in (Unit.objects.all() if only is None else only)}
        self._rooms = {room_key(room.unit.name, room.name): room for room in Room.objects.select_related("unit")}
        self._berths: defaultdict[RoomKey, dict[str, list[Place]]] = defaultdict(dict)
        for berth in berths(Place.objects.select_related("room__unit").order_by("name")):
            room = berth[0].room
            self._berths[room_key(room.unit.name, room.name)][berth[0].name.casefold()] = berth
        self._last_use = {each.place_id: each for each in Occupancy.objects.order_by("pk")}
        self._lived_in = set(Stay.objects.filter(resident__consents__isnull=False).values_list("room", flat=True))
        self._given: dict[tuple[RoomKey, str], int] = {}
        self._named = {(room_key(each.unit, each.room), each.bed.casefold()) for each in entries if each.bed}
        self._head_count = Counter(room_key(each.unit, each.room) for each in entries)

    def give_berth(self, entry: ResidentRecord, since: datetime) -> list[Place]:
        """Raises `ValidationError`."""
        key = room_key(entry.unit, entry.room)
        room = self._room(entry, key)
        if entry.admitted and room.pk in self._lived_in:
            _refuse_to_strike_out(room, since)
        name = entry.bed or self._first_free(key, room, since)
        if name.casefold() == "a" and "" in self._berths[key] and "a" not in self._berths[key]:
            name = ""  # A single room's berth has no name, but lists often call it A.
        if row := self._given.get((key, name.casefold())):
            raise ValidationError(_("Row %(row)d has the same bed.") % {"row": row})
        if name.casefold() not in self._berths[key]:
            self._berths[key][name.casefold()] = new_berth(room, name)
            self.new_places += self._berths[key][name.casefold()]
        berth = self._berths[key][name.casefold()]
        if taken := self._taken(berth, since):
            raise ValidationError(why_taken(taken))
        self._given[key, name.casefold()] = entry.number
        return berth

    def _room(self, entry: ResidentRecord, key: RoomKey) -> Room:
        if key[0] not in self._units:
            if not self._may_add_units:
                raise ValidationError(_("“%(unit)s” is not a unit that you administer.") % {"unit": entry.unit})
            self._units[key[0]] = Unit(name=entry.unit.rstrip(".") or entry.unit)
            self.new_units.append(self._units[key[0]])
        if key not in self._rooms:
            self._rooms[key] = Room(unit=self._units[key[0]], name=entry.room)
            self.new_rooms.append(self._rooms[key])
        return self._rooms[key]

    def _first_free(self, key: RoomKey, room: Room, since: datetime) -> str:
        names = list(self._berths[key]) if room.pk else berth_names(self._head_count[key])
        spare = [name for name in names if not self._is_spoken_for(key, name.casefold())]
        if not spare:
            message = _("%(room)s has no bed left. To add one, name it in a column headed Bed.")
            raise ValidationError(message % {"room": room})
        free = (name for name in spare if not self._taken(self._berths[key].get(name, []), since))
        return next(free, spare[0])

    def _is_spoken_for(self, key: RoomKey, name: str) -> bool:
        return (key, name) in self._given or (key, name) in self._named

    def _taken(self, berth: Sequence[Place], since: datetime) -> Occupancy | None:
        uses = (self._last_use[place.pk] for place in berth if place.pk in self._last_use)
        return next((use for use in uses if use.ends_at is None or use.ends_at > since), None)


def room_key(unit: str, room: str) -> RoomKey:
    """A spreadsheet drops leading zeros when it saves a file again."""
    return _unit_key(unit), room.casefold().lstrip("0")


def _unit_key(name: str) -> str:
    return name.casefold().rstrip(".")


def _refuse_to_strike_out(room: Room, since: datetime) -> None:
    """A late admission deletes what was recorded of room-mates meanwhile, which is no thing to do in bulk."""
    room_mates = Stay.objects.reaching_past(since).filter(room=room).values("resident")
    if QuarterHour.objects.filter(resident__in=room_mates, starts_at__gt=since - QUARTER_HOUR).exists():
        raise ValidationError(_("Someone in this room has been monitored since that day. Admit this resident by hand."))
