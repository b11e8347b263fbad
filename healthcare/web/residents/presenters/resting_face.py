"""How taking a resting face is going, and if it failed, what to change."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from healthcare.residents import resting
from healthcare.residents.consent import refusals_between
from healthcare.residents.models import Calibration, Stay
from healthcare.residents.queries import latest_calibrations
from healthcare.timeline.queries import statuses
from healthcare.timeline.rules import SLOT
from recognition.reading import Status

NEWS_FOR = timedelta(hours=12)

NOTHING_ARRIVED = _("Too few clips were read. Ask your administrator to check the sensor and the server.")
CAPTURE_WAS_OFF = _("Capture was off during the try: %(why)s. Try again once it is on.")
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


def progress_of(stay: Stay, now: datetime) -> Progress | None:
    """The latest calibration, if it was during this shift."""
    calibration = latest_calibrations([stay.resident_id], now - NEWS_FOR).get(stay.resident_id)
    if calibration is None:
        return None
    state = resting.state_at(calibration, now)
    if state == Calibration.State.FAILED:
        return Progress(calibration, state, obstacle=_obstacle(stay, calibration.starts_at, calibration.deadline, now))
    return Progress(calibration, state, samples=calibration.samples.count())


def _obstacle(stay: Stay, start: datetime, end: datetime, now: datetime) -> str:
    """What took most of the time. The sensor is blamed only if nothing else explains the failure."""
    seen = statuses(stay.resident_id, start, end)
    slots = Counter({str(advice): seen[status] for status, advice in OBSTACLES.items()})
    for span in refusals_between([stay.room_id], now, start, end).get(stay.resident_id, []):
        if span.end - span.start >= resting.SAMPLES_NEEDED * SLOT:
            slots[CAPTURE_WAS_OFF % {"why": span.why.label}] += (span.end - span.start) // SLOT
    [(commonest, count)] = slots.most_common(1)
    return commonest if count else str(NOTHING_ARRIVED)
