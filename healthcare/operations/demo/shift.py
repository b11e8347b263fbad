"""What the staff of the simulated home did in the last two hours, so that there is something to hand over."""

from datetime import timedelta

from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts import episodes
from healthcare.alerts.models import Outcome
from healthcare.operations.demo.history import READINGS
from healthcare.operations.demo.past_alerts import file_closed_alert
from healthcare.residents.models import Stay
from healthcare.timeline import services as timeline
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from healthcare.timeline.rules import SLOT, floor

MINUTE = timedelta(minutes=1)
IN_PAIN = "16"
NOTES = (
    (IN_PAIN, 82, NoteKind.PAIN, "Left hip, when he turns."),
    ("2", 110, NoteKind.VISIT, "Her granddaughter brought photographs."),
    ("3", 45, NoteKind.MEAL, "Left most of it."),
    ("11", 70, NoteKind.ACTIVITY, "Singing in the lounge."),
)
"""Room, minutes ago, kind and words."""


def work_the_last_shift(caregiver: User) -> None:
    now = floor(timezone.now(), SLOT)
    stays = {stay.room.name: stay for stay in Stay.objects.current().select_related("room")}
    for room, minutes_ago, kind, text in NOTES:
        add_note(stays[room].resident_id, kind, by=caregiver, at=now - minutes_ago * MINUTE, text=text)

    stay, start, end = stays[IN_PAIN], now - 95 * MINUTE, now - 84 * MINUTE
    timeline.delete_between(stay.resident_id, start, end)
    timeline.record(stay.resident_id, [(start + n * SLOT, READINGS["sad"]) for n in range((end - start) // SLOT)])
    episodes.recount(stay.resident_id, start, end)
    file_closed_alert(
        resident_id=stay.resident_id,
        room=stay.room,
        distressed_since=start,
        opened_at=start + 5 * MINUTE,
        readable=54,
        negative=30,
        answered_at=start + 8 * MINUTE,
        answered_by=caregiver,
        closed_at=start + 20 * MINUTE,
        closed_by=caregiver,
        outcome=Outcome.PAIN,
        came_before="He had lain on one side for two hours.",
        helped="Turning him, and a pillow between the knees.",
    )
