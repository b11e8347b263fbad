from celery import shared_task

from healthcare import queues
from healthcare.exports import rules, scratch, services, worker
from healthcare.exports.models import Job

_WAKING_LASTS_S = 120


@shared_task(time_limit=int((rules.TIME_LIMIT + rules.CLAIM_LASTS).total_seconds()))
def make(job_id: int) -> None:
    worker.make(job_id)


@shared_task
def sweep() -> None:
    services.take_back_from_the_dead()
    for job in Job.objects.filter(state=Job.State.WAITING).order_by("pk"):
        wake_worker(job)
    services.tidy()
    scratch.delete_abandoned()


def wake_worker(job: Job) -> None:
    """Exports have a worker of their own, so that no clip or alert waits for one."""
    queues.wake(make, job.pk, queue=queues.EXPORTS, expires=_WAKING_LASTS_S)
