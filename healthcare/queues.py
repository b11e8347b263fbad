"""The workers' queues. Work is stored in the database first, and a message only wakes a worker to do it."""

import logging
from typing import Any

from django.core.cache import cache
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

NAMES = CLIPS, UPKEEP, DELIVERIES, EXPORTS = "clips", "upkeep", "deliveries", "exports"
BROKER_RESTS_S = 5


def wake(task: Any, *arguments: float, queue: str, **options: Any) -> None:
    """Never fails. If the broker is down, the work stays in the database, and a scheduled task wakes a worker later."""
    if cache.get("broker-is-down"):  # One that hangs would hold every request until it timed out.
        return
    try:
        task.apply_async(arguments, queue=queue, **options)
    except (OperationalError, OSError) as error:
        logger.warning("Could not wake a worker for %s: %s", queue, error)
        cache.set("broker-is-down", True, BROKER_RESTS_S)
