from __future__ import annotations

import gc
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from celery import shared_task
from celery.signals import worker_init, worker_process_init
from django.core.cache import cache

from healthcare import queues
from healthcare.ingest import queries, rules, services, worker
from healthcare.residents import resting

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser

BATCH_AT = "next-batch-at"


@shared_task
def read_waiting(batch_at_s: float | None = None) -> None:
    """It names no clip: the database knows which is the most urgent, and a broker does not."""
    batch_at_s = batch_at_s or time.time()
    time.sleep(min(max(0, batch_at_s - time.time()), rules.GATHER_S))
    received_by_s = max(batch_at_s, time.time() - rules.GATHER_S)  # Later clips gather for the next batch.
    worker.read_some(load_recogniser(), datetime.fromtimestamp(received_by_s, UTC))


@shared_task
def sweep() -> None:
    for _ in range(0, queries.clips_waiting(), rules.CLIPS_A_TASK):
        queues.wake(read_waiting, queue=queues.CLIPS)
    resting.fail_overdue_calibrations()
    services.tidy()


def wake_reader() -> None:
    """After an upload is committed. If this process has asked for a batch that is still to begin, that will have it."""
    now_s, last_s = time.time(), cache.get(BATCH_AT, 0)
    if not now_s < last_s <= now_s + rules.GATHER_S:
        cache.set(BATCH_AT, at_s := rules.next_batch_at(now_s, last_s))
        queues.wake(read_waiting, at_s, queue=queues.CLIPS)


def load_recogniser() -> Recogniser:
    from healthcare.ingest import recogniser  # Slow to import, and the web process never needs it.

    return recogniser.load()


@worker_init.connect
def _prepare_to_read(sender: Any, **kwargs: Any) -> None:
    """What is slow comes before the fork, so that a process that crashed is soon replaced. The model loads after."""
    if queues.CLIPS in sender.app.amqp.queues.consume_from:
        from healthcare.ingest import recogniser

        worker_process_init.connect(_load_model)
        recogniser.compile_kernels()


def _load_model(**kwargs: Any) -> None:
    load_recogniser()
    gc.freeze()  # Or the collector would walk all those libraries again every few seconds.
