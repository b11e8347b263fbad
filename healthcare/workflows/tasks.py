from celery import shared_task
from django.core.management import call_command

from healthcare import queues
from healthcare.accounts import submissions
from healthcare.alerts import changes, services
from healthcare.alerts.queries import spans_of_distress
from healthcare.care import rechecks
from healthcare.delivery import outbox, sending
from healthcare.faults import liveness
from healthcare.faults import services as faults
from healthcare.home.queries import the_home
from healthcare.residents import resting
from healthcare.timeline import thresholds
from healthcare.workflows import clock, retention


@shared_task
def delete_expired() -> None:
    call_command("clearsessions")
    resting.forget_earlier_faces()
    submissions.forget_old()
    retention.enforce()


@shared_task
def look_for_changes() -> None:
    clock.follow()
    if not the_home().date_is_in_doubt:
        changes.recount_everyone()
        thresholds.learn_those_that_are_due(spans_of_distress)


@shared_task
def call() -> None:
    clock.follow()
    services.escalate_overdue()
    rechecks.remind()
    outbox.wake_senders(sending.due_targets())
    faults.note_time_off()
    liveness.record_pulse(queues.DELIVERIES)
