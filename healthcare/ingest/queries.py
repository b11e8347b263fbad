from datetime import datetime

from django.conf import settings
from django.db.models import Q, QuerySet

from healthcare.alerts.deciding import windows
from healthcare.ingest import rules
from healthcare.ingest.models import Upload
from healthcare.sensors.models import SILENT_AFTER, Sensor
from healthcare.timeline.models import Observation
from healthcare.timeline.rules import SLOT


def clips_waiting() -> int:
    return Upload.objects.count()


def unclaimed(now: datetime) -> QuerySet[Upload]:
    """Most urgent first: current before backlog, then distress first, then by arrival."""
    is_backlog = Q(captured_at__lt=now - rules.BACKLOG_AFTER)
    return Upload.objects.filter(claimed_until__lte=now).alias(late=is_backlog).order_by("late", "-urgent", "pk")


def need_of(resident_id: int, now: datetime) -> rules.Need:
    observed = Observation.objects.filter(resident=resident_id, slot__gt=now - rules.OVERDUE_AFTER)
    was_just_heard = observed.exists() or Upload.objects.filter(resident=resident_id).exists()
    window = windows([resident_id], now)[resident_id]
    return rules.need_of_a_clip(negative_lately=window.negative, was_just_heard=was_just_heard)


def reading_is_late(now: datetime) -> bool:
    """Whether a current clip has waited too long: here, or in its room because there is no place for it here.

    The web process asks, since a dead worker cannot say so.
    """
    if Upload.objects.filter(
        received_at__lt=now - rules.LATE_AFTER, captured_at__gt=now - rules.BACKLOG_AFTER
    ).exists():
        return True
    held_back = Sensor.objects.filter(backlog__gte=rules.LATE_AFTER // SLOT, last_contact_at__gt=now - SILENT_AFTER)
    return clips_waiting() > settings.MOST_CLIPS_WAITING / 2 and held_back.exists()
