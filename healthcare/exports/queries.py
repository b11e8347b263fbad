from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.exports.models import Job
from healthcare.exports.orders import Order
from healthcare.exports.rules import KEPT_FOR
from healthcare.exports.selection import Selection, exportable_by
from healthcare.exports.tables import TABLES
from healthcare.home.queries import the_home


def jobs_of(user: User) -> QuerySet[Job]:
    """The user's own, newest first, and only while they could still export everyone in them."""
    covered = Job.covers.through.objects.filter(job=OuterRef("pk"))
    beyond = covered.exclude(resident__in=exportable_by(user).values("resident"))
    kept = user.exports.filter(~Exists(beyond), asked_at__gt=timezone.now() - KEPT_FOR)
    return kept.select_related("resident", "unit").order_by("-pk")


def order_of(job: Job) -> Order:
    stays = exportable_by(job.by).filter(resident__in=job.covers.all()).order_by("resident")
    selection = Selection(the_home(), list(stays), job.first, job.last, job.unit)
    return Order(selection, job.format, TABLES[job.table], job.compare_at, job.compare_days)
