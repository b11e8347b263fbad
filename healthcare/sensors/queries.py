from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import F, QuerySet

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import units_of
from healthcare.home.dated import holds_at
from healthcare.home.models import Place
from healthcare.home.queries import among, corridor_order
from healthcare.residents import consent
from healthcare.residents.models import Stay
from healthcare.residents.rules import Refusal
from healthcare.sensors.models import Placement, Sensor


def residents_seen(captures: Sequence[tuple[int, datetime]]) -> list[int | Refusal]:
    """For each sensor id and capture time: the id of the resident whose moment that is, if it may be observed."""
    sensor_ids, moments = zip(*captures, strict=True)
    first, last = min(moments), max(moments)
    placements = Placement.objects.reaching_past(first).filter(sensor__in=sensor_ids, starts_at__lte=last)
    rows = list(placements.values_list("sensor", "starts_at", "ends_at", "place", "place__room"))
    rooms = consent.load_rooms({row[-1] for row in rows}, first, last)

    def seen(sensor_id: int, moment: datetime) -> int | Refusal:
        for placed_id, starts_at, ends_at, place_id, room_id in rows:
            if placed_id == sensor_id and holds_at(moment, starts_at, ends_at):
                return rooms[room_id].observable_resident(place_id, moment)
        return Refusal.NO_RESIDENT

    return [seen(*capture) for capture in captures]


def may_check(placement: Placement, now: datetime) -> bool:
    room_id = placement.place.room_id
    return consent.load_rooms([room_id], now, now)[room_id].is_open_to_a_check(now)


def sensors_by_stay(stays: Iterable[Stay]) -> dict[int, list[Sensor]]:
    """The sensors that now look at the places of each of these stays, by stay id."""
    now_at = {"placements__ends_at": None, "placements__place__occupancies__ends_at": None}
    found = Sensor.objects.filter(placements__place__occupancies__stay__in=among([stay.pk for stay in stays]), **now_at)
    sensors: dict[int, list[Sensor]] = defaultdict(list)
    found = found.annotate(place_kind=F("placements__place__kind"))  # type: ignore[no-redef]
    for sensor in found.annotate(stay_id=F("placements__place__occupancies__stay")):
        sensors[sensor.stay_id].append(sensor)
    return sensors


def contact_counts(now: datetime) -> tuple[int, int]:
    """How many of the paired sensors are in contact, and how many are silent."""
    in_contact = [each.is_in_contact(now) for each in Sensor.objects.filter(retired_at=None).exclude(token_hash="")]
    return in_contact.count(True), in_contact.count(False)


def any_is_paired() -> bool:
    return Sensor.objects.filter(retired_at=None).exclude(token_hash="").exists()


def places_managed_by(user: User) -> QuerySet[Place]:
    places = Place.objects.filter(room__unit__in=units_of(user, Role.ADMINISTRATOR))
    return places.select_related("room__unit").order_by(*corridor_order("room__"), "kind", "name")


def placements_managed_by(user: User) -> QuerySet[Placement]:
    placements = Placement.objects.current().filter(place__in=places_managed_by(user))
    in_corridor_order = placements.order_by(*corridor_order("place__room__"))
    return in_corridor_order.select_related("sensor", "place__room__unit")


def sensors_managed_by(user: User) -> QuerySet[Sensor]:
    here = {"placements__ends_at": None, "placements__place__room__unit__in": units_of(user, Role.ADMINISTRATOR)}
    return Sensor.objects.filter(**here).order_by(*corridor_order("placements__place__room__"), "pk")
