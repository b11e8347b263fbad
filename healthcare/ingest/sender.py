"""The sensor that sent a report: whose moment it captured, and what it may capture next."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from devices import wire
from healthcare.home.models import LEAP
from healthcare.ingest.rules import PAUSES_TOLD_FOR, PERMISSION_LASTS
from healthcare.residents.consent import RoomConsent, load_rooms
from healthcare.residents.rules import NOT_AGREED, Refusal
from healthcare.sensors.models import Placement, Sensor
from healthcare.sensors.queries import residents_seen

FRESH_FOR, KEPT_FOR = timedelta(milliseconds=200), timedelta(minutes=10)
_SENSOR = ("id", "token_hash", "last_contact_at", *wire.Health.model_fields)
# Each report asks this, and building it with the ORM would take several times as long as running it.
_STATE_OF_A_SENSOR = f"""
    SELECT {", ".join(f"sensor.{column}" for column in _SENSOR)}, (SELECT COUNT(*) FROM ingest_upload),
           (SELECT awaits_review OR clock_moved_s < -{LEAP.total_seconds():.0f} FROM home_home),
           (SELECT other.company_at FROM home_place beside
            JOIN sensors_placement placed ON placed.place_id = beside.id AND placed.ends_at IS NULL
            JOIN sensors_sensor other ON other.id = placed.sensor_id AND other.id <> sensor.id
            WHERE beside.room_id = place.room_id AND other.company_at >= placed.starts_at
            ORDER BY other.company_at DESC LIMIT 1),
           place.room_id, placement.*, stay.id, stay.ends_at, resident.consent_version
    FROM sensors_sensor sensor
    LEFT JOIN sensors_placement placement ON placement.sensor_id = sensor.id AND placement.ends_at IS NULL
    LEFT JOIN home_place place ON place.id = placement.place_id
    LEFT JOIN residents_stay stay ON stay.room_id = place.room_id
    LEFT JOIN residents_resident resident ON resident.id = stay.resident_id
    WHERE sensor.token_hash = %s AND sensor.retired_at IS NULL
"""


@dataclass(frozen=True)
class Sender:
    sensor: Sensor
    """With its token and health alone, and never saved."""
    placement: Placement | None
    room: RoomConsent
    """Reaching back for `PAUSES_TOLD_FOR`, and ahead for `PERMISSION_LASTS`."""
    clips_waiting: int
    """From all sensors."""
    is_on_hold: bool
    """The whole home: since a restore, or while its clock is far behind."""
    company_at: datetime | None
    """When another of the room's sensors last had company. It may belong to another agent."""
    checked_at: datetime

    def afresh(self) -> "Sender | None":
        """After a wait, as for a slow upload. None if its token has been revoked meanwhile."""
        return self if timezone.now() - self.checked_at < FRESH_FOR else sender_with(self.sensor.token_hash)

    def resident_at(self, moment: datetime) -> int | Refusal:
        """The id of the resident whose moment this is, if it may be observed."""
        if self.placement and moment >= max(self.placement.starts_at, timezone.now() - PAUSES_TOLD_FOR):
            return self.room.observable_resident(self.placement.place_id, moment)
        return residents_seen([(self.sensor.pk, moment)])[0]

    def had_company_at(self, moment: datetime) -> bool:
        return self.company_at is not None and abs(moment - self.company_at) <= wire.HOLD_BACK

    def permission(self) -> wire.Permission:
        now, placement = timezone.now(), self.placement
        if not placement:
            return wire.Permission(issued_at=now)
        until = now + PERMISSION_LASTS
        refused = self.room.refused_spans(placement.place_id, now, now - PAUSES_TOLD_FOR, until)
        may_check = not any(span.start <= now < span.end for span in refused) or self.room.is_open_to_a_check(now)
        wanted = may_check and placement.is_being_checked(now)
        answer = partial(
            wire.Permission,
            issued_at=now,
            zone=placement.zone,
            may_check=may_check,
            check_wanted=wanted,
            room_is_empty=wanted and placement.checks_empty_room,
            false_heads=placement.false_heads,
        )
        if any(span.why in NOT_AGREED and span.end > now for span in refused):
            return answer()
        pauses = tuple(wire.Span(start=span.start, end=span.end) for span in refused if span.why not in NOT_AGREED)
        return answer(until=until, pauses=pauses)


def sender_with(token_hash: str) -> Sender | None:
    """One query, unless the placement, a stay in its room or a resident's `consent_version` has changed.

    So this process can keep the room's consent in memory, and a pause or a withdrawal still holds from the next report.
    """
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(_STATE_OF_A_SENSOR, [token_hash])
        if not (rows := cursor.fetchall()):
            return None
    sensor = Sensor(**dict(zip(_SENSOR, rows[0], strict=False)))
    sensor.last_contact_at = _in_utc(sensor.last_contact_at)
    clips_waiting, is_on_hold, company_at, room_id, *_ = rows[0][len(_SENSOR) :]
    version = {row[len(_SENSOR) + 3 :] for row in rows}
    known_version, placement, room = cache.get(key := f"sender:{sensor.pk}", (None, None, None))
    if known_version != version:
        placement = Placement.objects.current().filter(sensor=sensor.pk, place__room=room_id).first()
        room = load_rooms([room_id], now - PAUSES_TOLD_FOR, now + PERMISSION_LASTS + 2 * KEPT_FOR)[room_id]
        cache.set(key, (version, placement, room), KEPT_FOR.seconds)
    return Sender(sensor, placement, room, clips_waiting, bool(is_on_hold), _in_utc(company_at), now)


def _in_utc(moment: datetime | None) -> datetime | None:
    """SQLite gives no time zone."""
    return moment and moment.replace(tzinfo=UTC)
