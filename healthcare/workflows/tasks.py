from celery import shared_task
from django.core.management import call_command

from healthcare import queues
from healthcare.alerts import changes, services
from healthcare.delivery import outbox, sending
from healthcare.faults import liveness
from healthcare.faults import services as faults
from healthcare.timeline import thresholds
from healthcare.workflows import retention


@shared_task
def delete_expired() -> None:
    call_command("clearsessions")
    faults.forget_old()
    retention.enforce()


@shared_task
def look_for_changes() -> None:
    thresholds.learn_those_that_are_due()
    changes.recount_everyone()


@shared_task
def call() -> None:
    services.escalate_overdue()
    outbox.wake_senders(sending.due_targets())
    liveness.record_pulse(queues.DELIVERIES)
