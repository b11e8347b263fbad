from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from celery import shared_task
from celery.signals import worker_init, worker_process_init

from healthcare import queues
from healthcare.ingest import queries, rules, services, worker
from healthcare.residents import resting

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser


@shared_task
def read_waiting() -> None:
    """It names no clip: the database knows which is the most urgent, and a broker does not."""
    worker.read_some(load_recogniser())


@shared_task
def sweep() -> None:
    for _ in range(0, queries.clips_waiting(), rules.CLIPS_A_TASK):
        wake_worker()
    resting.fail_overdue_calibrations()
    services.tidy()


def wake_worker() -> None:
    queues.wake(read_waiting, queue=queues.CLIPS)


def load_recogniser() -> Recogniser:
    from healthcare.ingest import recogniser  # Slow to import, and the web process never needs it.

    return recogniser.load()


@worker_init.connect
def _prepare_to_read(sender: Any, **kwargs: Any) -> None:
    """The libraries load before the fork, so that a process that crashed is soon replaced. The model loads after."""
    if queues.CLIPS in sender.app.amqp.queues.consume_from:
        import_module("healthcare.ingest.recogniser")
        worker_process_init.connect(_load_model)


def _load_model(**kwargs: Any) -> None:
    load_recogniser()
