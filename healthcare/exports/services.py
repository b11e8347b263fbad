"""An export's life, from being asked for to being deleted. Making it is `worker`'s part."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports import file_store, rules
from healthcare.exports.models import Job
from healthcare.exports.orders import Order
from healthcare.exports.queries import jobs_of
from healthcare.home.services import lock_home
from healthcare.residents.services import lock


def record(order: Order, action: Action, *, by: User) -> None:
    audit.record_each(by, action, order.selection.resident_ids, detail=order.for_the_audit)


@transaction.atomic
def queue(order: Order, *, by: User) -> Job:
    """Under each resident's lock, so that a striking out either finds this job or is over before it starts."""
    selection = order.selection
    lock_home()
    _refuse_too_many(jobs_of(by))
    for resident_id in selection.resident_ids:
        lock(resident_id)
    job = by.exports.create(
        resident=None if selection.unit else selection.stays[0].resident,
        unit=selection.unit,
        first=selection.first,
        last=selection.last,
        format=order.format,
        table=order.table.name,
        compare_at=order.compare_at,
        compare_days=order.compare_days,
        asked_at=timezone.now(),
    )
    job.covers.set(selection.resident_ids)
    record(order, Action.EXPORTED, by=by)
    return job


@transaction.atomic
def delete(jobs: QuerySet[Job]) -> None:
    """A worker that is making one stops when it next reports."""
    _delete_files_of(jobs)
    jobs.delete()


@transaction.atomic
def discard_those_of(resident_id: int) -> None:
    """Whatever their days: a report also draws on the weeks around them. The rows stay, to say why."""
    jobs = Job.objects.filter(covers=resident_id)
    _delete_files_of(jobs)
    jobs.update(state=Job.State.OUTDATED, file="", size=None)


def take_back_from_the_dead() -> None:
    lost = Job.objects.filter(state=Job.State.RUNNING, heard_at__lt=timezone.now() - rules.CLAIM_LASTS)
    lost.filter(attempts__gte=rules.MOST_ATTEMPTS).update(state=Job.State.FAILED, file="")
    lost.update(state=Job.State.WAITING, percent=0, file="")


def tidy() -> None:
    Job.objects.filter(asked_at__lte=timezone.now() - rules.KEPT_FOR).delete()
    stored = file_store.names()  # First, since a job names its file before saving it.
    file_store.delete(stored.difference(Job.objects.values_list("file", flat=True)))


def _refuse_too_many(jobs: QuerySet[Job]) -> None:
    if jobs.filter(state__in=Job.UNFINISHED).count() >= rules.MOST_UNFINISHED:
        message = _("You have %(most)d exports on their way. Wait for one, or cancel it.")
        raise ValidationError(message, params={"most": rules.MOST_UNFINISHED})
    if jobs.count() >= rules.MOST_KEPT:
        raise ValidationError(_("You have %(most)d exports. Delete one first."), params={"most": rules.MOST_KEPT})


def _delete_files_of(jobs: QuerySet[Job]) -> None:
    """Only once the change holds: a page may roll it back to ask first. If the store fails, `tidy` tries again."""
    names = list(jobs.values_list("file", flat=True))
    transaction.on_commit(lambda: file_store.delete(names), robust=True)
