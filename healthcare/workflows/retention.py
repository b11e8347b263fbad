"""Deleting what has been kept for long enough. Until the administrator sets a period, nothing has been."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from healthcare.alerts import bar
from healthcare.faults import services as faults
from healthcare.home.models import Home
from healthcare.home.queries import the_home
from healthcare.home.services import lock_home
from healthcare.residents.models import Resident
from healthcare.residents.queries import consents_held, latest_stays
from healthcare.timeline import services as timeline
from healthcare.timeline.models import Observation
from healthcare.workflows import clock
from healthcare.workflows.services import erase


def enforce() -> None:
    """In many small transactions, so that clips are not held up and an interrupted run loses no ground."""
    now = timezone.now()
    clock.follow()  # After reading the time, so that no leap can come between the check and its use.
    if not (home := the_home()).may_delete_by_age:
        return
    faults.forget_old_messages(now)
    bar.forget_old(now)
    for resident in _due_for_erasure(home, now):
        with transaction.atomic():
            lock_home()
            if _due_for_erasure(home, now).filter(pk=resident.pk).exists():  # They may have just been readmitted.
                erase(resident, by=None)
    if home.detail_days:
        for resident_id in Resident.objects.values_list("pk", flat=True):
            timeline.forget_detail(resident_id, before=now - timedelta(days=home.detail_days))


def would_delete(home: Home) -> tuple[bool, int]:
    """Whether these periods would delete observations at once, and how many residents they would erase."""
    now = timezone.now()
    too_old = Observation.objects.filter(slot__lt=now - timedelta(days=home.detail_days or 0))
    return bool(home.detail_days) and too_old.exists(), _due_for_erasure(home, now).count()


def _due_for_erasure(home: Home, now: datetime) -> QuerySet[Resident]:
    if not home.discharged_days or consents_held().exists():  # Until then, readmissions may be missing.
        return Resident.objects.none()
    return Resident.objects.filter(stays__in=latest_stays().filter(ends_at__lt=now - timedelta(home.discharged_days)))
