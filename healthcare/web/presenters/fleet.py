from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.sensors.models import Placement, Sensor
from healthcare.sensors.queries import placements_managed_by
from healthcare.web.presenters.badge import Badge

CONNECTED = Badge(_("Connected"), "check", "good")
NEVER_HEARD = Badge(_("Sensor never connected"), "off", "off")
SILENT = Badge(_("Sensor is silent"), "off", "off")
FAULT = Badge(_("Sensor fault"), "off", "off")


@dataclass(frozen=True)
class Row:
    placement: Placement
    state: Badge


def trouble_with(sensor: Sensor, now: datetime) -> Badge | None:
    if sensor.last_contact_at is None:
        return NEVER_HEARD
    if not sensor.is_in_contact(now):
        return SILENT
    return FAULT if sensor.reports_fault else None


def fleet_for(user: User, now: datetime) -> list[Row]:
    """Those in trouble come first."""
    rows = [Row(each, trouble_with(each.sensor, now) or CONNECTED) for each in placements_managed_by(user)]
    return sorted(rows, key=lambda row: row.state is CONNECTED)
