from datetime import datetime

from healthcare.ingest import rules
from healthcare.ingest.models import Upload


def reading_is_late(now: datetime) -> bool:
    """Whether a current clip has waited too long. The web process asks, since a dead worker cannot say so."""
    current = Upload.objects.waiting().filter(captured_at__gt=now - rules.BACKLOG_AFTER)
    return current.filter(received_at__lt=now - rules.LATE_AFTER).exists()
