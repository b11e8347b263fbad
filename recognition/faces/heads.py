"""Heads as the networks report them, and which of those to believe."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Mask
from recognition.faces.pose import Pose, looking_along
from recognition.faces.turning import quarter_of

# Log odds that something is a head.
MAY_BE_HEAD = 1.5  # Enough to count as company: to read a visitor is worse than to miss a clip.
MAY_BE_HEAD_IN_A_CHECKED_ROOM = 0.0
IS_HEAD = 3.5
SURELY_A_PERSON = 9.0  # Hardly any thing comes up to this, and most heads do.
TURNED, TURNED_IN_A_CHECKED_ROOM = 5.0, 3.0  # For a head that is another way up than the surest one.
ON_A_BODY = 4.5  # Where the surest head's own hands and knees are.
ON_A_CHEST = 7.0  # Seen upside down, a chest and its neck are much like a head and its neck.

SAME_HEAD_MM = (145, 145, 280)
CHIN_MM, SHADOW_MM, CHEST_MM, BODY_MM, FEET_MM = 140, 220, 400, 950, 1700
"""From the centre of a head."""
LEGS_RADIUS_MM = 400


@dataclass(frozen=True, eq=False)
class Head:
    log_odds: float
    centre_mm: Floats
    face: Pose | None
    """None for a head that is seen from behind."""
    up: Floats
    seen_at: int
    """The quarter turns of the view that found it."""

    @property
    def quarter(self) -> int:
        return quarter_of(self.up)

    @property
    def is_sure(self) -> bool:
        return self.log_odds > IS_HEAD

    def is_apart_from(self, points_mm: Floats) -> Mask:
        """Whether (..., 3) points could belong to another head. Depth is judged less surely than direction."""
        offsets_mm = (points_mm - self.centre_mm) @ looking_along(self.centre_mm)
        apart: Mask = np.linalg.norm(offsets_mm / SAME_HEAD_MM, axis=-1) > 1
        return apart

    def has_body_at(self, points_mm: Floats) -> Mask:
        """Whether (..., 3) points are where this person's own chest, hands or knees may be, or their covered legs."""
        offsets_mm = points_mm - self.centre_mm
        below_mm, squared = -offsets_mm @ self.up, (offsets_mm**2).sum(axis=-1)
        is_on_the_legs = (below_mm < FEET_MM) & (squared - below_mm**2 < LEGS_RADIUS_MM**2)
        is_there: Mask = (below_mm > CHIN_MM) & ((squared < BODY_MM**2) | is_on_the_legs)
        return is_there

    def is_beside(self, point_mm: Floats) -> bool:
        """Whether a point is so close to this head, in the picture, that it may be in its hair or its shadow."""
        return self.is_sure and math.dist(point_mm * self.centre_mm[2] / point_mm[2], self.centre_mm) < SHADOW_MM


def believed(found: list[Head], *, is_checked: bool) -> list[Head]:
    """One for each person, the surest first.

    Each further way up gives things another chance to pass for heads, so the surest head says which way to expect.
    """

    def least_alone(head: Head) -> float:
        if is_checked:
            return TURNED_IN_A_CHECKED_ROOM
        return TURNED if head.seen_at else MAY_BE_HEAD

    def least_beside(surest: Head, head: Head) -> float:
        is_alike = head.seen_at == surest.quarter
        # A thing that the surest head half hides is no longer of the size that was learnt.
        is_as_learnt = is_checked and not surest.is_beside(head.centre_mm)
        least_alike = MAY_BE_HEAD_IN_A_CHECKED_ROOM if is_as_learnt else MAY_BE_HEAD
        least = least_alike if is_alike else least_alone(head)
        if not surest.has_body_at(head.centre_mm):
            return least
        is_on_the_chest = math.dist(head.centre_mm, surest.centre_mm) < CHEST_MM
        return ON_A_CHEST if is_on_the_chest and not is_alike else max(least, ON_A_BODY)

    found = surest_first(found)
    alone = [head for head in found if head.log_odds > least_alone(head)]
    if not count(alone):
        return _distinct(alone)
    return _distinct(head for head in found if head is alone[0] or head.log_odds > least_beside(alone[0], head))


def count(heads: list[Head]) -> int:
    """A doubtful head counts beside a sure one, but does not make an empty room occupied."""
    return len(heads) if any(head.is_sure for head in heads) else 0


def surest_first(heads: Iterable[Head]) -> list[Head]:
    return sorted(heads, key=lambda head: -head.log_odds)


def _distinct(heads: Iterable[Head]) -> list[Head]:
    kept: list[Head] = []
    for head in heads:
        if all(other.is_apart_from(head.centre_mm) for other in kept):
            kept.append(head)
    return kept
