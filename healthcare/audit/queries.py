from datetime import datetime

from healthcare.audit.models import Action, Entry


def time_of_the_restored_backup() -> datetime | None:
    restore = Entry.objects.filter(action=Action.RESTORED, user=None).order_by("at").last()
    return datetime.fromisoformat(restore.detail) if restore else None
