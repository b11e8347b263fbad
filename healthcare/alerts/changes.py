"""Keeps each resident's slow changes equal to what their daily summaries show, and lets a clinician review them."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from datetime import date, tzinfo
from itertools import groupby, pairwise

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role, User
from healthcare.alerts.drift import Signal, signals
from healthcare.alerts.models import Change
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.queries import among, the_home
from healthcare.residents.models import Stay
from healthcare.residents.queries import resting_face_changes, stays_known_to
from healthcare.residents.services import lock
from healthcare.timeline.models import Day
from healthcare.timeline.rules import ENOUGH_OF_A_DAY
from healthcare.timeline.words import percent


def changes_for(user: User) -> QuerySet[Change]:
    changes = Change.objects.filter(resident__in=stays_known_to(user, Role.CLINICIAN).values("resident"))
    return changes.select_related("resident", "reviewed_by").order_by("noticed_on")


def changes_to_heed(resident_ids: Collection[int]) -> QuerySet[Change]:
    """Those that still last, and those that nobody has reviewed, however long ago they ended. Newest first."""
    changes = Change.objects.filter(Q(ended_on=None) | Q(reviewed_at=None), resident__in=among(resident_ids))
    return changes.order_by("-noticed_on")


def changes_during(resident_id: int, first: date, last: date) -> QuerySet[Change]:
    changes = Change.objects.filter(
        Q(ended_on=None) | Q(ended_on__gte=first), resident=resident_id, noticed_on__lte=last
    )
    return changes.select_related("reviewed_by").order_by("noticed_on")


def rise_in_words(change: Change) -> str:
    said = (
        _("Looked distressed for up to %(recent)s of the time seen; usually %(usual)s.")
        if change.ended_on
        else _("Lately looked distressed for %(recent)s of the time seen; usually %(usual)s.")
    )
    return said % {"recent": percent(change.recent_share), "usual": percent(change.usual_share)}


@transaction.atomic
def review(change: Change, *, by: User, note: str) -> bool:
    """Whoever reviewed it corrects their words this way too. False if another clinician was first."""
    if not note.strip():
        raise ValidationError({"note": _("Write what you found.")})
    stored, now = Change.objects.filter(pk=change.pk), timezone.now()
    is_new = stored.filter(reviewed_at=None).update(reviewed_at=now, reviewed_by=by, note=note)
    if is_new or stored.filter(reviewed_by=by).exclude(note=note).update(corrected_at=now, note=note):
        audit.record(by, Action.CHANGED_CARE, change.resident_id)
    return stored.filter(reviewed_by=by).exists()


def recount_everyone() -> None:
    for resident_id in Stay.objects.current().values_list("resident", flat=True):
        recount(resident_id)


@transaction.atomic
def recount(resident_id: int) -> None:
    """From whole days, so a backlog or a span that was struck out is allowed for. A review is never deleted."""
    lock(resident_id)
    stored = Change.objects.filter(resident=resident_id)
    zone = the_home().zone
    reviewed = stored.values_list("noticed_on", "reviewed_at")
    found = list(_signals(resident_id, {day: at.astimezone(zone).date() for day, at in reviewed if at}, zone))
    for signal in found:
        now = {"ended_on": signal.ended_on, "usual_share": signal.baseline.share, "recent_share": signal.average}
        Change.objects.update_or_create(resident_id=resident_id, noticed_on=signal.noticed_on, defaults=now)
    unfounded = stored.exclude(noticed_on__in=[signal.noticed_on for signal in found])
    unfounded.filter(reviewed_at=None).delete()
    unfounded.filter(ended_on=None).update(ended_on=timezone.localdate(timezone=zone))


def _signals(resident_id: int, reviews: Mapping[date, date], zone: tzinfo) -> Iterator[Signal]:
    """A new resting face or model reads the same face differently, so each begins a new baseline."""
    today = timezone.localdate(timezone=zone)
    retaken = [taken_at.astimezone(zone).date() for taken_at in resting_face_changes(resident_id)]
    days = Day.objects.filter(resident=resident_id, date__lt=today, readable__gte=ENOUGH_OF_A_DAY)
    rows = days.order_by("date").values_list("date", "readable", "negative", "read_by", named=True)
    stretches = [
        {row.date: row.negative / row.readable for row in stretch}
        for _method, stretch in groupby(rows, lambda row: (bisect_left(retaken, row.date), set(row.read_by)))
    ]
    for shares, later in pairwise([*stretches, {}]):
        breaks = [*(day for day in retaken if day >= max(shares)), *later]
        for signal in signals(shares, reviews):
            signal.ended_on = signal.ended_on or min(breaks, default=None)
            yield signal
