from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from string import ascii_uppercase
from zoneinfo import available_timezones

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, ProtectedError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.languages import in_english
from healthcare.home.models import FIRST_BERTH, Home, Place, Room, Unit

RETENTION_PERIODS = {
    "detail_days": gettext_lazy("Days to keep detailed observations"),
    "discharged_days": gettext_lazy("Days to keep a resident's record after discharge"),
}


def lock_home() -> None:
    """Changes to who stays where, and who administers, take turns. They are rare, and may touch several people."""
    Home.objects.select_for_update().first()


def create_home(name: str, time_zone: str, *, simulated: bool = False) -> Home:
    return save_home(Home(name=name, time_zone=time_zone, simulated=simulated))


@transaction.atomic
def save_home(home: Home, *, by: AbstractBaseUser | None = None) -> Home:
    if home.time_zone not in available_timezones():
        message = _("“%(zone)s” is not a time zone. Use a name like Europe/Oslo.")
        raise ValidationError(message % {"zone": home.time_zone})
    _save(home)
    audit.record(by, Action.CHANGED_HOME, detail=f"{home.name}, {home.time_zone}, {home.language}")
    return home


@transaction.atomic
def set_retention(
    home: Home, *, detail_days: int | None, discharged_days: int | None, by: AbstractBaseUser | None = None
) -> None:
    """Without a period, those records are kept."""
    home.detail_days, home.discharged_days, home.retention_chosen = detail_days, discharged_days, True
    _save(home)
    with in_english():
        periods = [f"{label}: {getattr(home, name) or 'no limit'}" for name, label in RETENTION_PERIODS.items()]
    audit.record(by, Action.CHANGED_RETENTION, detail="; ".join(periods))


@transaction.atomic
def add_unit(name: str, *, by: AbstractBaseUser | None = None) -> Unit:
    unit = Unit(name=name)
    _save(unit)
    _audit(by, "+", unit)
    return unit


@transaction.atomic
def add_room(unit: Unit, name: str, *, by: AbstractBaseUser | None = None) -> Room:
    room = Room(unit=unit, name=name)
    _save(room)
    _audit(by, "+", unit, room)
    return room


@transaction.atomic
def add_place(room: Room, kind: str, name: str = "", *, by: AbstractBaseUser | None = None) -> Place:
    place = Place(room=room, kind=kind, name=name)
    _save(place)
    _audit(by, "+", room.unit, room, place)
    return place


def berth_names(count: int) -> list[str]:
    """The one berth of a single room needs no name."""
    return [""] if count == 1 else list(islice(ascii_uppercase, count))


def new_berth(room: Room, name: str) -> list[Place]:
    """A bed and a chair, not yet saved."""
    return [Place(room=room, kind=kind, name=name) for kind in (Place.Kind.BED, Place.Kind.CHAIR)]


@transaction.atomic
def add_rooms(unit: Unit, names: Sequence[str], *, berths: int, by: AbstractBaseUser | None = None) -> None:
    for name in names:
        if unit.rooms.filter(name__iexact=name).exists():
            raise ValidationError(_("%(unit)s already has a room %(name)s.") % {"unit": unit, "name": name})
        room = Room(unit=unit, name=name)
        _save(room)
        Place.objects.bulk_create(place for berth in berth_names(berths) for place in new_berth(room, berth))
    _audit(by, "+", unit, *unit.rooms.filter(name__in=names).order_by("pk"))


@transaction.atomic
def add_berth(room: Room, *, by: AbstractBaseUser | None = None) -> list[Place]:
    taken = {name or FIRST_BERTH for name in room.places.values_list("name", flat=True)}
    name = next((letter for letter in ascii_uppercase if letter not in taken), None)
    if name is None:
        raise ValidationError(_("A room has at most 26 beds."))
    name_first_berths([room])
    berth = Place.objects.bulk_create(new_berth(room, name))
    _audit(by, "+", room.unit, room, *berth)
    return berth


def name_first_berths(rooms: Sequence[Room]) -> None:
    """For rooms that are about to be shared."""
    unnamed = Place.objects.filter(room__in=rooms, name="")
    unnamed.exclude(room__places__name=FIRST_BERTH).update(name=FIRST_BERTH)


@transaction.atomic
def remove_berth(room: Room, name: str, *, by: AbstractBaseUser | None = None) -> None:
    """For mistakes: one that has a history stays."""
    lock_home()
    if not room.places.exclude(name=name).exists():
        raise ValidationError(_("A room needs one bed. Remove the room instead."))
    try:
        removed, _counts = room.places.filter(name=name).delete()
    except ProtectedError as error:
        raise ValidationError(_("It has had a resident or a sensor, so it stays for the record.")) from error
    if removed:
        _audit(by, "-", room.unit, room)


@transaction.atomic
def rename(part: Unit | Room, name: str, *, by: AbstractBaseUser | None = None) -> None:
    _audit(by, "", part)
    part.name = name
    _save(part)


def remove(part: Unit | Room, *, by: AbstractBaseUser | None = None) -> None:
    """For mistakes: whatever has a history stays."""
    with suppress(ProtectedError), transaction.atomic():
        if isinstance(part, Room):
            part.places.all().delete()
        _audit(by, "-", part)
        part.delete()
        return
    if isinstance(part, Unit):
        raise ValidationError(_("Remove its rooms first."))
    raise ValidationError(_("It has had a resident or a sensor, so it stays for the record."))


def _save(row: Model) -> None:
    row.full_clean()
    row.save()


def _audit(by: AbstractBaseUser | None, sign: str, *parts: Model) -> None:
    audit.record(by, Action.CHANGED_BUILDING, detail=f"{sign} {audit.numbered(*parts)}".strip())
