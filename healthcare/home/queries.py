from collections import defaultdict
from collections.abc import Iterable

from django.db.models.functions import Length, Lower

from healthcare.home.models import Home, Place


def the_home() -> Home:
    """Until one is created: a nameless home on UTC."""
    return Home.objects.first() or Home()


def corridor_order(path: str = "") -> list[Length | Lower]:
    """For `order_by`: by unit, with room 2 before room 10. `path` leads to the room, as in "place__room__"."""
    return [Lower(f"{path}unit__name"), Length(f"{path}name"), Lower(f"{path}name")]


def berths(places: Iterable[Place]) -> list[list[Place]]:
    """A berth is what one resident is given: the places of a room that share a name, such as bed A and chair A."""
    grouped = defaultdict(list)
    for place in places:
        grouped[place.room_id, place.name].append(place)
    return list(grouped.values())
