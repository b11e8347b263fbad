"""What a sensor may capture, and whose moment it captured. Each report asks, so a room's consent is kept in memory."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.core.cache import cache
from django.utils import timezone

from devices import wire
from healthcare.ingest.rules import PAUSES_TOLD_FOR, PERMISSION_LASTS
from healthcare.residents.consent import RoomConsent, load_rooms
from healthcare.residents.rules import NOT_AGREED, Refusal
from healthcare.sensors.models import Placement, Sensor
from healthcare.sensors.queries import residents_seen

KEPT_FOR = timedelta(minutes=10)
_PLACEMENT = ("place_id", "starts_at", "check_until", *wire.Zone.model_fields)
_VERSION = ("place__room__stays", "place__room__stays__ends_at", "place__room__stays__resident__consent_version")


@dataclass(frozen=True)
class PlacedSensor:
    sensor: Sensor
    placement: Placement | None
    room: RoomConsent
    """As it is now, reaching back for `PAUSES_TOLD_FOR` and ahead for `PERMISSION_LASTS`."""

    def resident_at(self, moment: datetime) -> int | Refusal:
        """The id of the resident whose moment this is, if it may be observed."""
        if self.placement and moment >= max(self.placement.starts_at, timezone.now() - PAUSES_TOLD_FOR):
            return self.room.observable_resident(self.placement.place_id, moment)
        return residents_seen([(self.sensor.pk, moment)])[0]

    def permission(self) -> wire.Permission:
        now, placement = timezone.now(), self.placement
        if not placement:
            return wire.Permission(issued_at=now)
        until = now + PERMISSION_LASTS
        refused = self.room.refused_spans(placement.place_id, now, now - PAUSES_TOLD_FOR, until)
        may_check = not any(span.start <= now < span.end for span in refused) or self.room.is_open_to_a_check(now)
        wanted = may_check and placement.is_being_checked(now)
        answer = partial(wire.Permission, issued_at=now, zone=placement.zone, may_check=may_check, check_wanted=wanted)
        if any(span.why in NOT_AGREED and span.end > now for span in refused):
            return answer()
        pauses = tuple(wire.Span(start=span.start, end=span.end) for span in refused if span.why not in NOT_AGREED)
        return answer(until=until, pauses=pauses)


def place(sensor: Sensor) -> PlacedSensor:
    """One query gives the placement, and the room's stays with each resident's `consent_version`.

    The room's consent is loaded again if those have changed, so a pause or a withdrawal holds from the next report.
    """
    rows = list(Placement.objects.current().filter(sensor=sensor.pk).values("place__room", *_PLACEMENT, *_VERSION))
    if not rows:
        return PlacedSensor(sensor, None, RoomConsent())
    room_id, version = rows[0]["place__room"], {tuple(row[name] for name in _VERSION) for row in rows}
    known_version, room = cache.get(key := f"consent:{room_id}", (None, None))
    if known_version != version:
        now = timezone.now()
        room = load_rooms([room_id], now - PAUSES_TOLD_FOR, now + PERMISSION_LASTS + 2 * KEPT_FOR)[room_id]
        cache.set(key, (version, room), KEPT_FOR.seconds)
    return PlacedSensor(sensor, Placement(**{name: rows[0][name] for name in _PLACEMENT}), room)
