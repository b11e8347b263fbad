"""Writing messages, always in the transaction of what they tell."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from healthcare import queues
from healthcare.delivery import tasks
from healthcare.delivery.models import Delivery, Target


def write(targets: Collection[Target] | QuerySet[Target], kind: Delivery.Kind, **content: Any) -> None:
    now = timezone.now()
    rows = [
        Delivery(target=target, target_name=target.name, kind=kind, created_at=now, due_at=now, **content)
        for target in targets
    ]
    Delivery.objects.bulk_create(rows)
    transaction.on_commit(partial(wake_senders, [target.pk for target in targets]))


def wake_senders(target_ids: Iterable[int]) -> None:
    for target_id in target_ids:
        queues.wake(tasks.deliver, target_id, queue=queues.DELIVERIES)


def drop_waiting() -> None:
    """Both the messages that are still to be sent, and the receipts that are still to come."""
    Delivery.objects.waiting().update(due_at=None)
    Target.objects.update(confirm_by=None)
