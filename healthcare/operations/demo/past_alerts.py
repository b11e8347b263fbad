from typing import Any

from healthcare.alerts.models import Alert, Event
from healthcare.delivery.levels import Level


def file_closed_alert(**fields: Any) -> None:
    """With the history that it would have had: one call, one answer, and the close."""
    wait = {"first_called_at": fields["opened_at"], "heeded_at": fields["answered_at"]}
    alert = Alert.objects.create(level=Level.CAREGIVERS, judged_at=fields["opened_at"], **wait, **fields)
    alert.events.create(at=alert.opened_at, kind=Event.Kind.OPENED, room=alert.room)
    alert.events.create(at=alert.opened_at, kind=Event.Kind.CALLED, level=alert.level, on_duty=1)
    alert.events.create(at=fields["answered_at"], kind=Event.Kind.ANSWERED, by=alert.answered_by)
    alert.events.create(at=fields["closed_at"], kind=Event.Kind.CLOSED, by=alert.closed_by)
