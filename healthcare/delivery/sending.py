"""Send, then record. A sender that dies in between sends again, so a message may come twice but is never lost.

Each target has one sender at a time. So its messages keep their order, and a slow one ties up a single thread.
"""

import logging
from concurrent.futures import Future
from datetime import datetime, timedelta
from threading import Thread
from typing import cast

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.languages import speaking_to
from healthcare.delivery import channels
from healthcare.delivery.message import Message, message_for
from healthcare.delivery.models import Delivery, Target
from healthcare.home.queries import the_home

logger = logging.getLogger(__name__)

CLAIM_LASTS = timedelta(seconds=30)
FIRST_RETRY = timedelta(seconds=5)
SLOWEST_RETRY = timedelta(minutes=2)
GIVE_UP_AFTER = timedelta(days=1)
TEST_LASTS = timedelta(hours=1)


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
        return _("It did not answer in time.")


@transaction.atomic
def record(delivery: Delivery, error: str) -> None:
    now = timezone.now()
    target, row = Target.objects.filter(pk=cast(int, delivery.target_id)), Delivery.objects.filter(pk=delivery.pk)
    if error:
        logger.warning("Could not send %s to %s: %s", delivery, delivery.target, error)
        since = Coalesce("failing_since", now)
        target.update(busy_until=now, failing_since=since, error=error, failures=F("failures") + 1)
        row.waiting().update(due_at=_next_attempt(delivery, now))
    else:
        target.update(busy_until=now, failing_since=None, error="")
        row.update(due_at=None, sent_at=now)


def _next_attempt(delivery: Delivery, now: datetime) -> datetime | None:
    """An alert that stays unanswered writes a new message at each call, so giving up on one loses no alert."""
    lasts = TEST_LASTS if delivery.kind == Delivery.Kind.TEST else GIVE_UP_AFTER
    return now + retry_after(delivery.attempts) if now - delivery.created_at < lasts else None
