from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from devices.wire import Sight
from healthcare.accounts.models import User
from healthcare.sensors.models import Placement, Sensor
from healthcare.sensors.queries import placements_managed_by
from healthcare.timeline.queries import coverage_by_sensor
from healthcare.web.badge import Badge

SILENT = Badge(_("Sensor is silent"), "off", "off")
FAULT = Badge(_("Sensor fault"), "off", "off")
NOT_PAIRED = Badge(_("Sensor is not paired"), "off", "off")
NEVER_HEARD = Badge(_("Sensor never connected"), "off", "off")
CATCHING_UP = Badge(_("Catching up"), "clock", "warning")
NOT_WATCHING = Badge(_("Connected, not watching"), "pause", "unseen")
CONNECTED = Badge(_("Connected"), "check", "good")
WORST_FIRST = (SILENT, FAULT, NOT_PAIRED, NEVER_HEARD, CATCHING_UP, NOT_WATCHING, CONNECTED)

COVERAGE_OVER = timedelta(hours=1)


@dataclass(frozen=True)
class SensorStatus:
    placement: Placement
    state: Badge
    coverage_percent: int


def trouble_with(sensor: Sensor, now: datetime) -> Badge | None:
    if not sensor.token_hash:
        return NOT_PAIRED
    if sensor.last_contact_at is None:
        return NEVER_HEARD
    if not sensor.is_in_contact(now):
        return SILENT
    return FAULT if sensor.sight == Sight.SENSOR_FAULT else None


def fleet_for(user: User, now: datetime) -> list[SensorStatus]:
    """The worst first: by state, then by what was lost, then by how little was read."""
    rows = _statuses(list(placements_managed_by(user)), now)
    return sorted(
        rows, key=lambda row: (WORST_FIRST.index(row.state), -row.placement.sensor.dropped, row.coverage_percent)
    )


def status_of(placement: Placement, now: datetime) -> SensorStatus:
    return _statuses([placement], now)[0]


def _statuses(placements: list[Placement], now: datetime) -> list[SensorStatus]:
    coverage = coverage_by_sensor([each.sensor_id for each in placements], now - COVERAGE_OVER, now)
    return [
        SensorStatus(each, _state(each.sensor, now), round(100 * coverage.get(each.sensor_id, 0)))
        for each in placements
    ]


def _state(sensor: Sensor, now: datetime) -> Badge:
    if trouble := trouble_with(sensor, now):
        return trouble
    if sensor.backlog:
        return CATCHING_UP
    return NOT_WATCHING if sensor.sight == Sight.NOT_WATCHING else CONNECTED
