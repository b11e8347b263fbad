"""Keeps each resident's slow changes equal to what their daily summaries show, and lets a clinician review them."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import date
from itertools import groupby, pairwise

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from healthcare.accounts.models import Role, User
from healthcare.alerts.drift import Signal, signals
from healthcare.alerts.models import Change
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.queries import the_home
from healthcare.residents.models import Stay
from healthcare.residents.queries import resting_face_changes, stays_known_to
from healthcare.residents.services import lock
from healthcare.timeline.models import Day
from healthcare.timeline.rules import ENOUGH_OF_A_DAY


def changes_for(user: User) -> QuerySet[Change]:
    changes = Change.objects.filter(resident__in=stays_known_to(user, Role.CLINICIAN).values("resident"))
    return changes.select_related("resident", "reviewed_by").order_by("noticed_on")


@transaction.atomic
def review(change: Change, *, by: User, note: str) -> bool:
    """False if another clinician was first."""
    unreviewed = Change.objects.filter(pk=change.pk, reviewed_at=None)
    if not unreviewed.update(reviewed_at=timezone.now(), reviewed_by=by, note=note):
        return False
    audit.record(by, Action.CHANGED_CARE, change.resident_id)
    return True


def recount_everyone() -> None:
    for resident_id in Stay.objects.current().values_list("resident", flat=True):
        recount(resident_id)


@transaction.atomic
def recount(resident_id: int) -> None:
    """From whole days, so a backlog or a span that was struck out is allowed for. A review is never deleted."""
    lock(resident_id)
    stored = Change.objects.filter(resident=resident_id)
    reviewed = set(stored.exclude(reviewed_at=None).values_list("noticed_on", flat=True))
    found = list(_signals(resident_id, reviewed))
    for signal in found:
        now = {"ended_on": signal.ended_on, "usual_share": signal.baseline.share, "recent_share": signal.average}
        Change.objects.update_or_create(resident_id=resident_id, noticed_on=signal.noticed_on, defaults=now)
    unfounded = stored.exclude(noticed_on__in=[signal.noticed_on for signal in found])
    unfounded.filter(reviewed_at=None).delete()
    unfounded.filter(ended_on=None).update(ended_on=timezone.localdate(timezone=the_home().zone))


def _signals(resident_id: int, reviewed: Collection[date]) -> Iterator[Signal]:
    """A new resting face or model reads the same face differently, so each begins a new baseline."""
    zone = the_home().zone
    today = timezone.localdate(timezone=zone)
    retaken = [taken_at.astimezone(zone).date() for taken_at in resting_face_changes(resident_id)]
    days = Day.objects.filter(resident=resident_id, date__lt=today, readable__gte=ENOUGH_OF_A_DAY)
    rows = days.order_by("date").values_list("date", "readable", "negative", "read_by", named=True)
    stretches = [
        {row.date: row.negative / row.readable for row in stretch}
        for _, stretch in groupby(rows, lambda row: (bisect_left(retaken, row.date), set(row.read_by)))
    ]
    for shares, later in pairwise([*stretches, {}]):
        breaks = [*(day for day in retaken if day >= max(shares)), *later]
        for signal in signals(shares, reviewed):
            signal.ended_on = signal.ended_on or min(breaks, default=None)
            yield signal
