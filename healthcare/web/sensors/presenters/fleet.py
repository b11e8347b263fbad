from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.core.paginator import Page, Paginator
from django.utils.translation import gettext_lazy as _

from devices.wire import Sight
from healthcare.accounts.models import User
from healthcare.home.queries import among
from healthcare.sensors.models import Placement, Sensor
from healthcare.sensors.queries import placements_managed_by, sensors_managed_by
from healthcare.timeline.queries import coverage_by_sensor
from healthcare.web.badge import Badge
from healthcare.web.sensors.presenters.equipment import warnings_about

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SILENT = Badge(_("Sensor is silent"), "off", "off")
FAULT = Badge(_("Sensor fault"), "off", "off")
NOT_PAIRED = Badge(_("Sensor is not paired"), "off", "off")
NEVER_HEARD = Badge(_("Sensor never connected"), "off", "off")
LONG_COMPANY = Badge(_("Someone else there for hours"), "people", "off")
CATCHING_UP = Badge(_("Catching up"), "clock", "warning")
NOT_WATCHING = Badge(_("Connected, not watching"), "pause", "unseen")
CONNECTED = Badge(_("Connected"), "check", "good")
WORST_FIRST = (SILENT, FAULT, NOT_PAIRED, NEVER_HEARD, LONG_COMPANY, CATCHING_UP, NOT_WATCHING, CONNECTED)
_RANKS = {id(state): rank for rank, state in enumerate(WORST_FIRST)}
"""By identity: comparing two badges would translate both."""

SENSORS_A_PAGE = 50
COVERAGE_OVER = timedelta(hours=1)


@dataclass(frozen=True)
class SensorStatus:
    placement: Placement
    state: Badge
    coverage_percent: int

    @property
    def is_dead(self) -> bool:
        return self.state.tone == "off"

    @property
    def has_long_company(self) -> bool:
        return self.state is LONG_COMPANY

    @property
    def warnings(self) -> list[tuple[Badge, "StrOrPromise"]]:
        return list(warnings_about(self.placement.sensor))


def trouble_with(sensor: Sensor, now: datetime) -> Badge | None:
    if not sensor.token_hash:
        return NOT_PAIRED
    if sensor.last_contact_at is None:
        return NEVER_HEARD
    if not sensor.is_in_contact(now):
        return SILENT
    if sensor.has_long_company(now):
        return LONG_COMPANY
    return FAULT if sensor.sight == Sight.SENSOR_FAULT else None


def fleet_for(user: User, now: datetime, page_number: str | None) -> tuple["Page[Sensor]", list[SensorStatus]]:
    """The worst first: by state, then by what was lost, then by how little was read. Only a page is loaded whole."""
    health = ("token_hash", "last_contact_at", "sight", "company_since", "backlog", "dropped")
    sensors = list(sensors_managed_by(user).only(*health))
    coverage = _coverage_percents([sensor.pk for sensor in sensors], now)
    sensors.sort(key=lambda each: (_RANKS[id(_state(each, now))], -each.dropped, coverage[each.pk]))
    page = Paginator(sensors, SENSORS_A_PAGE).get_page(page_number)
    ids = [sensor.pk for sensor in page]
    placements = {each.sensor_id: each for each in placements_managed_by(user).filter(sensor__in=among(ids))}
    shown = (placements[each] for each in ids if each in placements)
    return page, [SensorStatus(each, _state(each.sensor, now), coverage[each.sensor_id]) for each in shown]


def status_of(placement: Placement, now: datetime) -> SensorStatus:
    coverage = _coverage_percents([placement.sensor_id], now)
    return SensorStatus(placement, _state(placement.sensor, now), coverage[placement.sensor_id])


def _coverage_percents(sensor_ids: list[int], now: datetime) -> dict[int, int]:
    coverage = coverage_by_sensor(sensor_ids, now - COVERAGE_OVER, now)
    return {each: round(100 * coverage.get(each, 0)) for each in sensor_ids}


def _state(sensor: Sensor, now: datetime) -> Badge:
    if trouble := trouble_with(sensor, now):
        return trouble
    if sensor.backlog:
        return CATCHING_UP
    return NOT_WATCHING if sensor.sight == Sight.NOT_WATCHING else CONNECTED
