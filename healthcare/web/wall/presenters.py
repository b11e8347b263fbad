"""What a wall screen may know. Visitors walk past it, so it gets rooms, and never a resident or a reason."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from healthcare.alerts.models import Alert
from healthcare.alerts.queries import open_alerts_in
from healthcare.alerts.sensitivity import trial_until
from healthcare.home.models import Room, Unit
from healthcare.ingest.queries import reading_is_late
from healthcare.residents.queries import current_stays_in
from healthcare.sensors.models import Screen
from healthcare.timeline.words import duration
from healthcare.web.alerts.presenters.card import held_back
from healthcare.web.badge import Badge
from healthcare.web.ward.presenters.calling import Calling, calling_in
from healthcare.web.ward.presenters.tiles import current_states


@dataclass(frozen=True)
class Call:
    id: int
    room: str
    unit: str
    waited: str
    someone_is_going: bool
    held_back: str

    @property
    def is_waiting(self) -> bool:
        return not (self.someone_is_going or self.held_back)


@dataclass(frozen=True)
class Corridor:
    unit: str
    rooms: int
    not_monitored: list[str]
    """The rooms in which someone stays for whom no alert can open."""


@dataclass(frozen=True)
class Wall:
    name: str
    now: datetime
    calls: list[Call]
    corridors: list[Corridor]
    reading_is_late: bool
    trial_until: datetime | None
    calling: Calling

    @property
    def waiting(self) -> list[Call]:
        return [call for call in self.calls if call.is_waiting]


def wall_for(screen: Screen, now: datetime) -> Wall:
    units = list(screen.units.all())
    alerts = open_alerts_in(units).filter(trial=False)
    calls = [_call(alert, now) for alert in alerts.order_by("opened_at")]
    calls.sort(key=lambda call: not call.is_waiting)
    corridors = _corridors(units, now)
    return Wall(screen.name, now, calls, corridors, reading_is_late(now), trial_until(now), calling_in(units, now))


def state_of_screen(screen: Screen, now: datetime) -> Badge:
    if not screen.token_hash:
        return Badge(_("Not paired"), "off", "off")
    if screen.is_in_contact(now):
        return Badge(_("Connected"), "check", "good")
    return Badge(_("Switched off or out of reach"), "off", "warning")


def _call(alert: Alert, now: datetime) -> Call:
    where = alert.where, alert.room.unit.name
    return Call(alert.pk, *where, duration(now - alert.judged_at), alert.someone_is_going(now), held_back(alert))


def _corridors(units: Collection[Unit], now: datetime) -> list[Corridor]:
    monitored: defaultdict[str, dict[Room, bool]] = defaultdict(dict)
    for current in current_states(list(current_stays_in(units)), now):
        room = current.stay.room
        rooms = monitored[room.unit.name]
        rooms[room] = rooms.get(room, True) and current.can_raise_an_alert
    return [
        Corridor(unit, len(rooms), [str(room) for room, is_monitored in rooms.items() if not is_monitored])
        for unit, rooms in monitored.items()
    ]
