"""How taking a resting face is going, and if it failed, what to change."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from healthcare.residents import resting
from healthcare.residents.models import Calibration, Resident
from healthcare.residents.queries import latest_calibrations
from healthcare.timeline.queries import statuses
from recognition.reading import Status

NEWS_FOR = timedelta(hours=12)

NOTHING_ARRIVED = _("Too few clips were read. Ask your administrator to check the sensor and the server.")
OBSTACLES = {
    Status.SEVERAL_PEOPLE: _("Someone else was in view. Everyone but the resident must step away from the sensor."),
    Status.NO_FACE: _("Nobody was in view. Try when the resident is in their chair or bed."),
    Status.UNREADABLE: _("The face was turned away, covered or too far. Try when they face the sensor."),
}


@dataclass(frozen=True)
class Progress:
    calibration: Calibration
    state: str
    samples: int = 0
    obstacle: str = ""
    samples_needed: int = resting.SAMPLES_NEEDED


def progress_of(resident: Resident, now: datetime) -> Progress | None:
    """The latest calibration, if it was during this shift."""
    calibration = latest_calibrations([resident.pk], now - NEWS_FOR).get(resident.pk)
    if calibration is None:
        return None
    state = resting.state_at(calibration, now)
    if state == Calibration.State.FAILED:
        seen = statuses(resident.pk, calibration.starts_at, calibration.deadline)
        commonest = max(OBSTACLES, key=lambda status: seen[status])
        obstacle = OBSTACLES[commonest] if seen[commonest] else NOTHING_ARRIVED
        return Progress(calibration, state, obstacle=str(obstacle))
    return Progress(calibration, state, samples=calibration.samples.count())
