from celery import shared_task

from healthcare import queues
from healthcare.faults import detection, liveness


@shared_task
def pulse() -> None:
    liveness.record_pulse(queues.UPKEEP)


@shared_task
def ping() -> None:
    """For a worker that may have no other task for hours. Running it is what shows that the worker is alive."""


@shared_task
def look_for_faults() -> None:
    detection.look_for_faults()


@shared_task
def heartbeat() -> None:
    detection.send_heartbeat()
