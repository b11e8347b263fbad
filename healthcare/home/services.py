from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from string import ascii_uppercase
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, ProtectedError
from django.utils.translation import gettext as _

from healthcare.home.models import Home, Place, Room, Unit


def lock_home() -> None:
    """Changes to who stays where, and who administers, take turns. They are rare, and may touch several people."""
    Home.objects.select_for_update().first()


def create_home(name: str, time_zone: str, *, simulated: bool = False) -> Home:
    return save_home(Home(name=name, time_zone=time_zone, simulated=simulated))


def save_home(home: Home) -> Home:
    if home.time_zone not in available_timezones():
        message = _("“%(zone)s” is not a time zone. Use a name like Europe/Oslo.")
        raise ValidationError(message % {"zone": home.time_zone})
    _save(home)
    return home


def add_unit(name: str) -> Unit:
    unit = Unit(name=name)
    _save(unit)
    return unit


def add_room(unit: Unit, name: str) -> Room:
    room = Room(unit=unit, name=name)
    _save(room)
    return room


def add_place(room: Room, kind: str, name: str = "") -> Place:
    place = Place(room=room, kind=kind, name=name)
    _save(place)
    return place


def berth_names(count: int) -> list[str]:
    """The one berth of a single room needs no name."""
    return [""] if count == 1 else list(islice(ascii_uppercase, count))


def new_berth(room: Room, name: str) -> list[Place]:
    """A bed and a chair, not yet saved."""
    return [Place(room=room, kind=kind, name=name) for kind in (Place.Kind.BED, Place.Kind.CHAIR)]


@transaction.atomic
def add_rooms(unit: Unit, names: Iterable[str], *, berths: int) -> None:
    for name in names:
        if unit.rooms.filter(name__iexact=name).exists():
            raise ValidationError(_("%(unit)s already has a room %(name)s.") % {"unit": unit, "name": name})
        room = add_room(unit, name)
        Place.objects.bulk_create(place for berth in berth_names(berths) for place in new_berth(room, berth))


@transaction.atomic
def add_berth(room: Room) -> list[Place]:
    taken = {name or "A" for name in room.places.values_list("name", flat=True)}
    name = next((letter for letter in ascii_uppercase if letter not in taken), None)
    if name is None:
        raise ValidationError(_("A room has at most 26 beds."))
    return Place.objects.bulk_create(new_berth(room, name))


def rename(part: Unit | Room, name: str) -> None:
    part.name = name
    _save(part)


def remove(part: Unit | Room) -> None:
    """For mistakes: whatever has a history stays."""
    with suppress(ProtectedError), transaction.atomic():
        if isinstance(part, Room):
            part.places.all().delete()
        part.delete()
        return
    if isinstance(part, Unit):
        raise ValidationError(_("Remove its rooms first."))
    raise ValidationError(_("It has had a resident or a sensor, so it stays for the record."))


def _save(row: Model) -> None:
    row.full_clean()
    row.save()
