"""The deadlines and limits of a clip's life, and what a report without a clip means."""

import math
from datetime import timedelta
from enum import Enum

from devices.wire import Sight
from healthcare.alerts.rules import RULE
from recognition.reading import Reading, Status

PERMISSION_LASTS = timedelta(hours=1)
PAUSES_TOLD_FOR = timedelta(hours=6)
"""An agent that was cut off learns of past pauses, and erases what it spooled in them instead of sending it."""

SPOOLED_AFTER = timedelta(seconds=10)
"""A report of this age is not its agent's latest."""
BACKLOG_AFTER = timedelta(minutes=10)
TOO_OLD_AFTER = timedelta(days=2)
"""Older reports are dropped. A repeat must be recognised until then, so this is also how long receipts are kept."""

CHECK_HOLDS_FOR = timedelta(seconds=2)
"""A clip that is claimed this soon after its upload is read on the upload's check of consent."""
CLAIM_LASTS = timedelta(seconds=10)
MAX_ATTEMPTS = 3
LATE_AFTER = timedelta(minutes=1)

OVERDUE_AFTER = timedelta(seconds=30)
RETRY_AFTER = timedelta(seconds=30)

CLIPS_A_BATCH = 40
CLIPS_A_TASK = 3 * CLIPS_A_BATCH
"""Then other tasks get their turn."""
GATHER_S = 0.5

GAPS = {
    Sight.NOBODY: Reading(status=Status.NO_FACE, model=""),
    Sight.SEVERAL_PEOPLE: Reading(status=Status.SEVERAL_PEOPLE, model=""),
    Sight.FACE_NOT_VISIBLE: Reading(status=Status.UNREADABLE, reason="face not visible", model=""),
    Sight.SENSOR_FAULT: Reading(status=Status.ERROR, reason="sensor fault", model=""),
}
GAVE_UP = Reading(status=Status.ERROR, reason="clip could not be read", model="")


class Need(Enum):
    """How badly a report needs a place in the queue. The value is how full that may be, where 1 is the usual limit."""

    SPOOLED = 0.2
    USUAL = 1
    OVERDUE = 1.5
    """Rooms keep their place in the cycle, so without this the same ones would be put off every time."""
    DISTRESSED = 2
    NO_CLIP = math.inf


def need_of_a_clip(*, negative_lately: int, was_just_heard: bool) -> Need:
    """Past capacity, someone who may be on the way to an alert loses no time."""
    if negative_lately >= RULE.min_negative / 2:
        return Need.DISTRESSED
    return Need.USUAL if was_just_heard else Need.OVERDUE


def next_batch_at(now_s: float, last_batch_at_s: float) -> float:
    """On a quiet server, at once. On a busy one, when the clock next ticks, so that clips gather into a batch."""
    is_quiet = now_s - last_batch_at_s > GATHER_S
    return now_s if is_quiet else (now_s // GATHER_S + 1) * GATHER_S
