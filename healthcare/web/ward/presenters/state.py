"""The words for how a resident is right now. No data never looks like calm."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from django.utils.translation import gettext_lazy as _

from healthcare.alerts.deciding import Counts
from healthcare.alerts.evidence import SOME_DISTRESS_FROM
from healthcare.residents.models import Calibration
from healthcare.web.badge import Badge
from recognition.reading import Status

RIGHT_NOW = timedelta(minutes=1)
STILL_GOING_FOR = timedelta(minutes=3)
"""After an episode's last negative observation. It bridges the calm between two grimaces."""
ENOUGH_TO_SAY = 6  # Observations: a minute's worth.

DISTRESSED = Badge(_("Looks distressed"), "alert", "alarm")
OUT_OF_SIGHT = Badge(_("Looked distressed, now out of sight"), "alert", "alarm")
SOME_SIGNS = Badge(_("Some signs of distress"), "wave", "warning")
SETTLED = Badge(_("No lasting distress"), "check", "good")
JUST_SEEN = Badge(_("Just came into view"), "eye", "unseen")
PROVISIONAL = Badge(_("Needs a resting face"), "face", "ask")
CALIBRATING = Badge(_("Taking the resting face"), "face", "ask")
CALIBRATION_FAILED = Badge(_("Resting face: try again"), "face", "warning")

NO_SENSOR = Badge(_("No sensor"), "off", "off")
NO_READING = Badge(_("No recent reading"), "off", "off")
UNREAD: dict[str, Badge] = {
    Status.NO_FACE: Badge(_("Not in view"), "eye-closed", "unseen"),
    Status.SEVERAL_PEOPLE: Badge(_("Someone else is there"), "people", "unseen"),
    Status.UNREADABLE: Badge(_("Face cannot be read"), "eye-closed", "unseen"),
}


@dataclass(frozen=True, kw_only=True)
class Facts:
    refusal: Badge | None
    sensors: Sequence[Badge | None]
    """What is wrong with each of the resident's sensors, if anything."""
    status: str | None
    """The most telling observation of `RIGHT_NOW`."""
    window: Counts
    in_an_episode: bool
    has_resting_face: bool
    calibration: Calibration.State | None
    """How this shift's latest try at the resting face stands."""


def state_of(facts: Facts) -> Badge:
    if facts.refusal:
        return facts.refusal
    in_view = facts.status == Status.READ
    tone = "alarm" if facts.in_an_episode else tone_of(facts.window.readable, facts.window.negative)
    if tone == "alarm":
        return DISTRESSED if in_view else OUT_OF_SIGHT
    if not in_view and (trouble := _trouble(facts)):
        return trouble
    if facts.calibration == Calibration.State.GATHERING:
        return CALIBRATING
    if not facts.has_resting_face:
        return CALIBRATION_FAILED if facts.calibration == Calibration.State.FAILED else PROVISIONAL
    if not in_view:
        return UNREAD[str(facts.status)]
    return {"unseen": JUST_SEEN, "warning": SOME_SIGNS, "good": SETTLED}[tone]


@cache  # A ward's strips ask thousands of times, about few different counts.
def tone_of(readable: int, negative: int) -> str:
    """By the share that was negative. One frown from someone who has only just come into view is no alarm."""
    if readable < ENOUGH_TO_SAY:
        return "unseen"
    if 2 * negative >= readable and negative >= 2 * ENOUGH_TO_SAY:
        return "alarm"
    return "warning" if negative >= SOME_DISTRESS_FROM * readable else "good"


def _trouble(facts: Facts) -> Badge | None:
    """One broken sensor is enough: the resident may well be in front of it."""
    if not facts.sensors:
        return NO_SENSOR
    if broken := next(filter(None, facts.sensors), None):
        return broken
    return None if facts.status in UNREAD else NO_READING
