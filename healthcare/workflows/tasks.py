from celery import shared_task
from django.core.management import call_command

from healthcare.workflows import retention


@shared_task
def delete_expired() -> None:
    call_command("clearsessions")
    retention.enforce()
