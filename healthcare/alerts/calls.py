"""Which targets are sent what about an alert."""

from collections.abc import Collection

from django.db.models import Q

from healthcare.alerts.models import Alert
from healthcare.delivery import outbox
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery, Target


def call(alert: Alert, level: Level, people: Collection[int]) -> None:
    """To these people's own phones, and to the shared targets that this level has reached."""
    shared = Q(level__range=(Level.CAREGIVERS, level))
    if level < Level.EVERY_UNIT:
        shared &= Q(unit=alert.room.unit_id) | Q(unit=None)
    targets = list(Target.objects.filter(shared | Q(user__in=people)))
    alert.deliveries.waiting().filter(target__in=targets).update(due_at=None)
    outbox.write(targets, Delivery.Kind.CALL, alert=alert, level=level)


def stand_down(alert: Alert, kind: Delivery.Kind) -> None:
    """Drop what has not gone yet. People need no second message, but a nurse-call system rings until it is told."""
    alert.deliveries.waiting().update(due_at=None)
    tried = alert.deliveries.filter(kind=Delivery.Kind.CALL, attempts__gt=0).values("target")
    outbox.write(Target.objects.filter(pk__in=tried, channel=Channel.WEBHOOK), kind, alert=alert)
