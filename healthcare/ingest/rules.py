"""The deadlines of a clip's life, and what a report without a clip means."""

from datetime import datetime, timedelta

from devices.wire import Sight
from recognition.reading import Reading, Status

PERMISSION_LASTS = timedelta(hours=1)
PAUSES_TOLD_FOR = timedelta(hours=6)
"""An agent that was cut off learns of past pauses, and erases what it spooled in them instead of sending it."""

BACKLOG_AFTER = timedelta(minutes=10)
TOO_OLD_AFTER = timedelta(days=2)
"""Older reports are dropped. A repeat must be recognised until then, so this is also how long uploads are kept."""

FIRST_REMINDER = timedelta(seconds=15)
CLAIM_LASTS = timedelta(seconds=30)
MAX_ATTEMPTS = 3
LATE_AFTER = timedelta(minutes=1)

GAPS = {
    Sight.NOBODY: Reading(status=Status.NO_FACE, model=""),
    Sight.SEVERAL_PEOPLE: Reading(status=Status.SEVERAL_PEOPLE, model=""),
    Sight.FACE_NOT_VISIBLE: Reading(status=Status.UNREADABLE, reason="face not visible", model=""),
    Sight.SENSOR_FAULT: Reading(status=Status.ERROR, reason="sensor fault", model=""),
}
GAVE_UP = Reading(status=Status.ERROR, reason="clip could not be read", model="")


def queue_for(captured_at: datetime, now: datetime) -> str:
    return "backlog" if now - captured_at > BACKLOG_AFTER else "clips"


def next_reminder(received_at: datetime, now: datetime) -> datetime:
    """The wait doubles each time, so that a long queue is not filled with reminders of itself."""
    return now + min(max(now - received_at, FIRST_REMINDER), BACKLOG_AFTER)
