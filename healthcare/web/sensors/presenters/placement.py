"""The placement check on a sensor's page."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from devices.wire import Advice, Check, Edge, Finding, Mounting
from healthcare.sensors.models import Placement
from healthcare.sensors.queries import may_check

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ADVICE = {
    Advice.GOOD: _("Well placed. Nothing needs moving."),
    Advice.NO_DEPTH: _("It measures almost nothing. Uncover the sensor, or widen the watched zone."),
    Advice.NOBODY: _("Nobody is in view. Have someone sit or lie at the place, and point the sensor at them."),
    Advice.SEVERAL_PEOPLE: _("Several people are in view. Step aside, or limit the watched zone below."),
    Advice.FACE_HIDDEN: _("It sees a head but no face. Move the sensor to where the person looks."),
    Advice.MOVE_BACK: _("Too near. Move the sensor back."),
    Advice.MOVE_CLOSER: _("Too far. Move the sensor closer."),
    Advice.MOVE_LEFT: _("Move the sensor to your left, as you face the person."),
    Advice.MOVE_RIGHT: _("Move the sensor to your right, as you face the person."),
    Advice.MOVE_UP: _("Move the sensor up, towards the person's forehead."),
    Advice.MOVE_DOWN: _("Move the sensor down, towards the person's chin."),
    Advice.AIM: _("The head is near the top, the bottom or a side of the view. Point the sensor straight at it."),
    Advice.HOLES: _("Parts of the face are not measured. Clear the view, and keep sunlight off the face."),
    Advice.NOISY: _("The depth is too noisy. Clean the sensor, shade it from the sun, or move it closer."),
}
AIMING = {
    Edge.LEFT: _("The head is near the left of the view. Turn the sensor to your left, as you face the person."),
    Edge.RIGHT: _("The head is near the right of the view. Turn the sensor to your right, as you face the person."),
    Edge.TOP: _("The head is near the top of the view. Tilt the sensor up."),
    Edge.BOTTOM: _("The head is near the bottom of the view. Tilt the sensor down."),
}
FINDINGS = {
    Finding.HEAD_TOO_SMALL: _("The head is too small for a person. The agent has the wrong camera or depth unit."),
    Finding.HEAD_TOO_LARGE: _("The head is too large for a person. The agent has the wrong camera or depth unit."),
    Finding.ROOM_LEARNT: _("The empty room is learnt. Things that stay where they are will not count as people."),
    Finding.ROOM_NOT_EMPTY: _("Someone seems to be in view, so nothing was learnt. Everyone must leave the view."),
}
MOUNTINGS = {
    Mounting.UPRIGHT: _("The sensor is upright."),
    Mounting.ON_ITS_SIDE: _("The sensor is on its side, or the person lies across its view. Either works."),
    Mounting.UPSIDE_DOWN: _("The sensor is upside down, or it looks from behind the pillow. Either works."),
}


@dataclass(frozen=True)
class PlacementCheck:
    allowed: bool
    running: bool
    check: Check | None

    @property
    def advice(self) -> "StrOrPromise":
        if not self.check:
            return ""
        if self.check.finding:
            return FINDINGS[self.check.finding]
        return AIMING[self.check.edge] if self.check.edge else ADVICE[self.check.advice]

    @property
    def is_well(self) -> bool:
        return bool(self.check and (self.check.advice is Advice.GOOD or self.check.finding is Finding.ROOM_LEARNT))

    @property
    def mounting(self) -> "StrOrPromise":
        return MOUNTINGS[self.check.mounting] if self.check and self.check.mounting else ""

    @property
    def distance_m(self) -> float | None:
        return self.check.measures.distance_mm / 1000 if self.check and self.check.measures else None

    @property
    def spots(self) -> list[tuple[int, float]]:
        """Percent across, and metres deep."""
        return [(spot.across_percent, spot.depth_mm / 1000) for spot in self.check.spots] if self.check else []


def placement_check_of(placement: Placement, now: datetime) -> PlacementCheck:
    allowed = may_check(placement, now)
    check = Check.model_validate(placement.last_check) if placement.last_check else None
    return PlacementCheck(allowed, allowed and placement.is_being_checked(now), check)
