"""Send, then record. A sender that dies in between sends again, so a message may come twice but is never lost.

Each target has one sender at a time. So its messages keep their order, and a slow one ties up a single thread.
"""

import logging
from concurrent.futures import Future
from datetime import datetime, timedelta
from threading import Thread

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from healthcare.accounts.languages import speaking_to
from healthcare.delivery import channels
from healthcare.delivery.message import Message, message_for
from healthcare.delivery.models import Channel, Delivery, Target
from healthcare.delivery.problems import OF_THE_PHONE, Problem
from healthcare.home.queries import the_home

logger = logging.getLogger(__name__)

CLAIM_LASTS = timedelta(seconds=30)
FIRST_RETRY = timedelta(seconds=5)
SLOWEST_RETRY = timedelta(minutes=2)
GIVE_UP_AFTER = timedelta(days=1)
TEST_LASTS = timedelta(hours=1)
CONFIRMED_WITHIN = timedelta(minutes=2)


def retry_after(attempts: int) -> timedelta:
    return min(FIRST_RETRY * (1 << min(attempts - 1, 16)), SLOWEST_RETRY)


def due_targets() -> list[int]:
    now = timezone.now()
    due = Delivery.objects.filter(due_at__lte=now, target__busy_until__lte=now)
    return list(due.values_list("target", flat=True).distinct())


def deliver(target_id: int) -> None:
    """Everything that is due for one target."""
    try:
        while delivery := claim(target_id):
            assert delivery.target
            with speaking_to(delivery.target.user):
                message = message_for(delivery)
            connection.close()  # Many slow targets must not use up the database's connections.
            record(delivery, send(delivery.target, message))
    finally:
        connection.close()


@transaction.atomic
def claim(target_id: int) -> Delivery | None:
    """The claim runs out by itself if the sender dies. Alerts go before faults."""
    now = timezone.now()
    if the_home().awaits_review:  # It may be a copy, with the real home's phones.
        return None
    if not (target := Target.objects.select_for_update(no_key=True).filter(pk=target_id, busy_until__lte=now).first()):
        return None
    due = target.deliveries.filter(due_at__lte=now).select_related("alert__room__unit")
    delivery = due.order_by(F("alert").asc(nulls_last=True), "pk").first()
    if delivery is None or not due.filter(pk=delivery.pk).update(attempts=F("attempts") + 1):
        return None
    delivery.attempts += 1
    target.busy_until = now + CLAIM_LASTS
    target.save(update_fields=["busy_until"])
    return delivery


def send(target: Target, message: Message) -> str:
    """What went wrong, if anything. A socket's time-out does not stop a server that answers a byte at a time."""
    outcome: Future[str] = Future()
    Thread(target=lambda: outcome.set_result(channels.send(target, message)), daemon=True).start()
    try:
        return outcome.result(channels.DEADLINE.total_seconds())
    except TimeoutError:
        return Problem.TIMED_OUT


@transaction.atomic
def record(delivery: Delivery, error: str) -> None:
    assert delivery.target
    now, row = timezone.now(), Delivery.objects.filter(pk=delivery.pk)
    if target := Target.objects.select_for_update(no_key=True).filter(pk=delivery.target.pk).first():
        if target.address == delivery.target.address:  # Or the outcome says nothing of the address that it has now.
            _note_outcome(target, error, now, is_confirmed=row.exclude(received_at=None).exists())
        target.busy_until = now
        target.save()
    if error:
        logger.warning("Could not send %s to %s: %s", delivery, delivery.target, error)
        has_lapsed = target and target.error == Problem.LAPSED
        row.waiting().update(due_at=None if has_lapsed else _next_attempt(delivery, now))
    else:
        row.update(due_at=None, sent_at=now)


def _note_outcome(target: Target, error: str, now: datetime, *, is_confirmed: bool) -> None:
    if error:
        target.failing_since, target.error, target.failures = target.failing_since or now, error, target.failures + 1
        return
    if target.error not in OF_THE_PHONE:
        target.failing_since, target.error = None, ""
    if target.channel == Channel.PUSH and not is_confirmed:  # A phone can be quicker than its push service.
        target.confirm_by = target.confirm_by or now + CONFIRMED_WITHIN


def _next_attempt(delivery: Delivery, now: datetime) -> datetime | None:
    """An alert that stays unanswered writes a new message at each call, so giving up on one loses no alert."""
    lasts = TEST_LASTS if delivery.kind == Delivery.Kind.TEST else GIVE_UP_AFTER
    return now + retry_after(delivery.attempts) if now - delivery.created_at < lasts else None
