from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

from celery import shared_task
from celery.signals import worker_process_init
from django.utils import timezone
from kombu.exceptions import OperationalError

from healthcare.ingest import rules, services, worker
from healthcare.ingest.models import Upload
from healthcare.residents import resting

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser

logger = logging.getLogger(__name__)


@shared_task
def read_clip(upload_id: int) -> None:
    worker.process(upload_id, load_recogniser())


@shared_task
def sweep() -> None:
    for upload in services.overdue():
        if not wake_worker(upload):
            break
    resting.fail_overdue_sittings()
    services.tidy()


def wake_worker(upload: Upload) -> bool:
    """False if the broker is down. The upload is safe in the database, and the sweep will try again."""
    try:
        read_clip.apply_async((upload.pk,), queue=rules.queue_for(upload.captured_at, timezone.now()))
    except (OperationalError, OSError) as error:
        logger.warning("Could not queue %s: %s", upload, error)
        return False
    return True


def load_recogniser() -> Recogniser:
    from healthcare.ingest import recogniser  # Slow to import, and the web process never needs it.

    return recogniser.load()


@worker_process_init.connect
def _load_after_the_fork(**kwargs: Any) -> None:
    load_recogniser()
