from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import F, Value
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.functions import Length, Lower

from healthcare.home.models import Home, Place

_FEW_IDS = 20


def the_home() -> Home:
    """Until one is created: a nameless home on UTC."""
    return Home.objects.first() or Home()


def among(ids: Collection[int]) -> Collection[int] | RawSQL:
    """For an `__in` lookup. Django prepares and binds each id in turn, which for a whole home outlasts the query."""
    return RawSQL(",".join([f"{each:d}" for each in ids]), ()) if len(ids) > _FEW_IDS else ids


def time_after(moment: datetime, field: str) -> Combinable:
    """For thousands of rows. Django reads a duration from PostgreSQL several times faster than a date and time."""
    return F(field) - Value(moment)


def corridor_order(path: str = "") -> list[Length | Lower]:
    """For `order_by`: by unit, with room 2 before room 10. `path` leads to the room, as in "place__room__"."""
    return [Lower(f"{path}unit__name"), Length(f"{path}name"), Lower(f"{path}name")]


def berths(places: Iterable[Place]) -> list[list[Place]]:
    """A berth is what one resident is given: the places of a room that share a name, such as bed A and chair A."""
    grouped = defaultdict(list)
    for place in places:
        grouped[place.room_id, place.name].append(place)
    return list(grouped.values())
