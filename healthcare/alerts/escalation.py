"""Who is called about an alert, and when. Spans are elapsed time, so a change of the clocks moves no deadline."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from healthcare.delivery.levels import Level

ANSWER_HOLDS = timedelta(minutes=15)
DUTY_LASTS = timedelta(hours=12)
LONGEST_SILENCE = timedelta(hours=8)


WAITS = {
    Level.CAREGIVERS: timedelta(minutes=5),
    Level.SENIOR: timedelta(minutes=5),
    Level.EVERY_UNIT: timedelta(minutes=10),
}
"""How long those called have to answer."""


@dataclass(frozen=True)
class Post:
    """One caregiver's place in one unit, or in all of them, while they are on duty."""

    user_id: int
    unit_id: int | None
    senior: bool = False


def people_at(level: Level, unit_id: int, on_duty: Collection[Post]) -> set[int]:
    if level == Level.EVERY_UNIT:
        return {post.user_id for post in on_duty}
    here = [post for post in on_duty if post.unit_id in (unit_id, None)]
    seniors = {post.user_id for post in here if post.senior}
    return seniors if level == Level.SENIOR else {post.user_id for post in here} - seniors


def next_level(reached: int, unit_id: int, on_duty: Collection[Post]) -> Level:
    """The next at which someone is on duty. The last is called whoever is, and again until the alert is answered."""
    ahead = (level for level in WAITS if level > reached and people_at(level, unit_id, on_duty))
    return next(ahead, Level.EVERY_UNIT)
