from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from healthcare.home.models import Home, Place, Room, Unit


def create_home(name: str, time_zone: str, *, simulated: bool = False) -> Home:
    if time_zone not in available_timezones():
        raise ValidationError(_("“%(zone)s” is not a time zone. Use a name like Europe/Oslo.") % {"zone": time_zone})
    home = Home(name=name, time_zone=time_zone, simulated=simulated)
    _insert(home)
    return home


def add_unit(name: str) -> Unit:
    unit = Unit(name=name)
    _insert(unit)
    return unit


def add_room(unit: Unit, name: str) -> Room:
    room = Room(unit=unit, name=name)
    _insert(room)
    return room


def add_place(room: Room, kind: str, name: str = "") -> Place:
    place = Place(room=room, kind=kind, name=name)
    _insert(place)
    return place


def _insert(row: Model) -> None:
    row.full_clean()
    row.save(force_insert=True)
