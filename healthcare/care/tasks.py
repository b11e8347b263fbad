from celery import shared_task

from healthcare.care import checks, findings


@shared_task
def sweep() -> None:
    checks.ask_those_due()
    findings.follow_pain_notes()
