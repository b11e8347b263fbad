"""Gives each row a berth, drafting the units, rooms and places that the home lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.home.models import FIRST_BERTH, Place, Room, Unit
from healthcare.home.queries import berths
from healthcare.home.services import berth_names, new_berth
from healthcare.residents.models import Occupancy, Stay
from healthcare.residents.services import why_taken
from healthcare.timeline.models import QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR
from healthcare.workflows.importing.records import WORD_FOR_BED, WORD_FOR_ROOM, ResidentRecord

RoomKey = tuple[str, str]

_TENTHS = re.compile(r"\d*[.,]\d")
_HUNDREDTHS = re.compile(r"\d*[.,]0\d")


class WhichBedError(ValidationError):
    """A sensor watches a bed, so a wrong guess would file each room-mate's face under the other."""


class Building:
    """Loaded in a few queries, however many rows there are. Drafts are unsaved rows."""

    def __init__(self, entries: Sequence[ResidentRecord], *, only: Collection[Unit] | None, deal_beds: bool) -> None:
        """`only` limits it to these units, and then none is added. `deal_beds` gives them out in row order."""
        self.new_units: list[Unit] = []
        self.new_rooms: list[Room] = []
        self.new_places: list[Place] = []
        self._may_add_units, self._deal_beds = only is None, deal_beds
        self._units = {_unit_key(unit.name): unit for unit in (Unit.objects.all() if only is None else only)}
        self._rooms = {room_key(room.unit.name, room.name): room for room in Room.objects.select_related("unit")}
        self._berths: defaultdict[RoomKey, dict[str, list[Place]]] = defaultdict(dict)
        for berth in berths(Place.objects.select_related("room__unit").order_by("name")):
            room = berth[0].room
            self._berths[room_key(room.unit.name, room.name)][bed_key(berth[0].name)] = berth
        self._own_beds = {key: list(own) for key, own in self._berths.items()}
        self._room_ids = {room.pk for room in self._rooms.values()}
        self._last_use = {each.place_id: each for each in Occupancy.objects.order_by("pk")}
        self._lived_in = set(Stay.objects.filter(resident__consents__isnull=False).values_list("room", flat=True))
        self._given: dict[tuple[RoomKey, str], int] = {}
        self._named = {(room_key(each.unit, each.room), bed_key(each.bed)) for each in entries if each.bed}
        self._head_count = Counter(room_key(each.unit, each.room) for each in entries)
        self._rows_by_unit = Counter(_unit_key(each.unit) for each in entries)
        self._in_hundredths = {unit for unit, room in [*self._rooms, *self._head_count] if _HUNDREDTHS.fullmatch(room)}

    @property
    def added_beds(self) -> list[Place]:
        """The new beds of rooms that the home already has."""
        return [place for place in self.new_places if place.kind == Place.Kind.BED and place.room.pk in self._room_ids]

    def give_berth(self, entry: ResidentRecord, since: datetime) -> list[Place]:
        """Raises `ValidationError`."""
        key = room_key(entry.unit, entry.room)
        room = self._room(entry, key)
        if entry.admitted and room.pk in self._lived_in:
            _refuse_to_strike_out(room, since)
        name = self._as_the_room_has_it(key, entry.bed) if entry.bed else self._free_bed(key, room, since)
        if row := self._given.get((key, bed_key(name))):
            raise ValidationError(_("Row %(row)d has the same bed.") % {"row": row})
        berth = self._berths[key].get(bed_key(name)) or self._new_berth(key, room, name)
        if taken := self._taken(berth, since):
            raise ValidationError(why_taken(taken))
        self._given[key, bed_key(name)] = entry.number
        return berth

    def _room(self, entry: ResidentRecord, key: RoomKey) -> Room:
        if key[0] not in self._units:
            self._add_unit(entry, key)
        if key not in self._rooms:
            if _TENTHS.fullmatch(key[1]) and (key[0] in self._in_hundredths or (key[0], f"{key[1]}0") in self._rooms):
                message = _("Is room %(name)s really %(name)s0? A spreadsheet drops that 0. Mend it, or add the room.")
                raise ValidationError(message % {"name": entry.room})
            self._rooms[key] = Room(unit=self._units[key[0]], name=entry.room)
            self.new_rooms.append(self._rooms[key])
        return self._rooms[key]

    def _add_unit(self, entry: ResidentRecord, key: RoomKey) -> None:
        room_is_a_unit = key[1] != key[0] and (key[1] in self._units or key[1] in self._rows_by_unit)
        if room_is_a_unit and self._rows_by_unit[key[0]] == 1 and len(key[1]) > 1 and not key[1].isdecimal():
            message = _("“%(room)s” is a unit, so the cells have slipped. Put text with a comma in quotation marks.")
            raise ValidationError(message % {"room": entry.room})
        if not self._may_add_units:
            raise ValidationError(_("“%(unit)s” is not a unit that you administer.") % {"unit": entry.unit})
        self._units[key[0]] = Unit(name=entry.unit.rstrip(".") or entry.unit)
        self.new_units.append(self._units[key[0]])

    def _as_the_room_has_it(self, key: RoomKey, name: str) -> str:
        """A single room's berth has no name, but lists often call it A or 1."""
        own = self._own_beds.get(key, [])
        if len(own) == 1 and {own[0], bed_key(name)} <= {"", "a", "1"}:
            return own[0]
        return "" if bed_key(name) == "a" and "" in own and "a" not in own else name

    def _new_berth(self, key: RoomKey, room: Room, name: str) -> list[Place]:
        """In a room with beds A and B, "1" is no third bed but one of those, and nothing says which."""
        own = self._own_beds.get(key, [])
        if own and _style(name) not in map(_style, own):
            names = ", ".join(self._berths[key][each][0].name or FIRST_BERTH for each in own)
            message = _("%(room)s has no bed “%(name)s”. It has: %(names)s.")
            raise ValidationError(message % {"room": room, "name": name, "names": names})
        berth = self._berths[key][bed_key(name)] = new_berth(room, name)
        self.new_places += berth
        return berth

    def _free_bed(self, key: RoomKey, room: Room, since: datetime) -> str:
        names = self._own_beds.get(key) or berth_names(self._head_count[key])
        spare = [name for name in names if not self._is_spoken_for(key, bed_key(name))]
        if not spare:
            message = _("%(room)s has no bed left. To add one, name it in a column headed Bed.")
            raise ValidationError(message % {"room": room})
        free = [name for name in spare if not self._taken(self._berths[key].get(bed_key(name), []), since)]
        if len(free) > 1 and not self._deal_beds:
            raise WhichBedError(_("%(room)s has several beds. Say which is theirs.") % {"room": room})
        return (free or spare)[0]

    def _is_spoken_for(self, key: RoomKey, name: str) -> bool:
        return (key, name) in self._given or (key, name) in self._named

    def _taken(self, berth: Sequence[Place], since: datetime) -> Occupancy | None:
        uses = (self._last_use[place.pk] for place in berth if place.pk in self._last_use)
        return next((use for use in uses if use.ends_at is None or use.ends_at > since), None)


def room_key(unit: str, room: str) -> RoomKey:
    """A spreadsheet drops leading zeros when it saves a file again."""
    return _unit_key(unit), WORD_FOR_ROOM.sub("", room).casefold().lstrip("0")


def _unit_key(name: str) -> str:
    return name.casefold().rstrip(".")


def bed_key(name: str) -> str:
    name = WORD_FOR_BED.sub("", name)
    return str(int(name)) if name.isdecimal() else name.casefold()


def _style(bed: str) -> str:
    return "number" if bed.isdecimal() else "letter" if len(bed) <= 1 else "word"


def _refuse_to_strike_out(room: Room, since: datetime) -> None:
    """A late admission deletes what was recorded of room-mates meanwhile, which is no thing to do in bulk."""
    room_mates = Stay.objects.reaching_past(since).filter(room=room).values("resident")
    if QuarterHour.objects.filter(resident__in=room_mates, starts_at__gt=since - QUARTER_HOUR).exists():
        raise ValidationError(_("Someone in this room has been monitored since that day. Admit this resident by hand."))
