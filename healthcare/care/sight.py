"""What Mien could see of a resident before someone came in. It reads nobody in company."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import TextChoices

from healthcare.timeline.rules import SLOT

MINUTES_BEFORE = timedelta(minutes=10)
IN_VIEW_FROM = timedelta(minutes=5)
LONGEST_VISIT, WRITTEN_UP_WITHIN = timedelta(hours=1), timedelta(minutes=15)
"""Company that began earlier than the first, or ended earlier than the second, is taken for a visitor's."""
LEAVES_VIEW_FOR = timedelta(minutes=3)
"""Someone at work in a room steps in and out of the sensor's view."""


class Sight(TextChoices):
    IN_VIEW = "in_view"
    OUT_OF_VIEW = "out_of_view"
    NOT_MONITORED = "not_monitored"


def entered_at(recorded_at: datetime, company: Iterable[datetime]) -> datetime:
    """When the visit began that staff then recorded, given the slots in which there were several people."""
    visit = sorted((slot for slot in company if recorded_at - LONGEST_VISIT <= slot <= recorded_at), reverse=True)
    if not visit or recorded_at - visit[0] > WRITTEN_UP_WITHIN:
        return recorded_at
    entered = visit[0]
    for slot in visit:
        if entered - slot > LEAVES_VIEW_FOR:
            break
        entered = slot
    return entered


def is_in_view(slots_read: int) -> bool:
    """Of `MINUTES_BEFORE`."""
    return slots_read * SLOT >= IN_VIEW_FROM
