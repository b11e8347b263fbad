"""Starting, changing and ending a pilot. There is one at a time."""

from datetime import date, datetime

from django.db import transaction
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care.models import Pilot
from healthcare.care.sampling import Budget
from healthcare.home.queries import the_home
from healthcare.home.services import lock_home
from healthcare.timeline.rules import day_bounds


def running_at(now: datetime) -> Pilot | None:
    return Pilot.objects.at(now).first()


@transaction.atomic
def plan(budget: Budget, *, last_day: date, by: User) -> Pilot:
    """Changes the pilot that is running, or starts one now."""
    lock_home()
    now = timezone.now()
    pilot = running_at(now) or Pilot(starts_at=now)
    pilot.checks_by_day, pilot.checks_by_night = budget
    pilot.ends_at = day_bounds(last_day, the_home().zone)[1]
    pilot.full_clean()
    pilot.save()
    detail = "to %(day)s; spot checks a shift: %(by_day)d by day, %(by_night)d by night"
    audit.record(by, Action.PLANNED_PILOT, detail=detail % {"day": last_day, **budget._asdict()})
    return pilot


@transaction.atomic
def end(*, by: User) -> None:
    lock_home()
    now = timezone.now()
    if Pilot.objects.at(now).update(ends_at=now):
        audit.record(by, Action.ENDED_PILOT)
