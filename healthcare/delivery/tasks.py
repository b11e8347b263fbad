from celery import shared_task

from healthcare.delivery import sending


@shared_task
def deliver(target_id: int) -> None:
    sending.deliver(target_id)
