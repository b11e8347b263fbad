"""A recheck from its start to its end, and its reminders. Callers hold the resident's row, except where noted."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts import calls, duty
from healthcare.alerts.escalation import people_at
from healthcare.alerts.models import Alert
from healthcare.alerts.services import is_absent
from healthcare.care.models import OVERDUE_AFTER, Assessment, CareAction, Recheck, Result
from healthcare.delivery import outbox
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery, Target
from healthcare.home.queries import among
from healthcare.residents.services import lock

SAME_PAIN_WITHIN = timedelta(hours=1)
"""A score or an action from this long before a recheck was set belongs to it."""
REMINDS_EVERY = timedelta(minutes=30)


def open_of(resident_id: int) -> QuerySet[Recheck]:
    return Recheck.objects.filter(resident=resident_id, ended_at=None)


def open_among(resident_ids: Collection[int]) -> QuerySet[Recheck]:
    """The first that is due comes first. No lock is needed."""
    rechecks = Recheck.objects.filter(resident__in=among(resident_ids), ended_at=None)
    return rechecks.select_related("earlier").order_by("due_at", "pk")


def begin(resident_id: int, why: Recheck.Why, alert: Alert | None, *, after: timedelta) -> None:
    """One that is open keeps its time, so more pain never puts a recheck off."""
    now = timezone.now()
    if recheck := open_of(resident_id).first():
        recheck.why = recheck.why if why == Recheck.Why.SCORE else why
        recheck.alert, recheck.remind_at = recheck.alert or alert, recheck.remind_at or recheck.due_at
        recheck.save()
    elif not is_absent(resident_id, now):
        due_at = now + after
        Recheck.objects.create(
            resident_id=resident_id, why=why, alert=alert, set_at=now, due_at=due_at, remind_at=due_at
        )


def bring_up_to_date(resident_id: int) -> Recheck | None:
    """Gives the open recheck, with the latest score and with what has been done for this pain."""
    if recheck := open_of(resident_id).first():
        recheck.earlier = _scores_of(recheck).order_by("pk").last() or recheck.earlier
        recheck.save(update_fields=["earlier"])
        unchecked = CareAction.objects.filter(resident=resident_id, recheck=None)
        unchecked.filter(at__gte=recheck.set_at - SAME_PAIN_WITHIN).update(recheck=recheck)
    return recheck


def drop_if_unfounded(resident_id: int) -> None:
    recheck = open_of(resident_id).filter(why=Recheck.Why.SCORE).first()
    if recheck and not _scores_of(recheck).filter(total__gte=F("threshold")).exists():
        recheck.delete()


def end(resident_id: int, result: Result, *, by: User | None = None, later: Assessment | None = None) -> None:
    Delivery.objects.waiting().filter(recheck__in=open_of(resident_id)).update(due_at=None)
    open_of(resident_id).update(ended_at=timezone.now(), remind_at=None, result=result, by=by, later=later)


def can_reopen(recheck: Recheck) -> bool:
    """Any other answer, and any pain since, has set another."""
    since = Recheck.objects.filter(resident=recheck.resident_id, pk__gt=recheck.pk)
    return recheck.result == Result.RELIEVED and not (since.exists() or is_absent(recheck.resident_id, timezone.now()))


def reopen(recheck: Recheck) -> None:
    Recheck.objects.filter(pk=recheck.pk).update(ended_at=None, remind_at=F("due_at"), result="", by=None, later=None)


@transaction.atomic
def end_for_absence(resident_id: int) -> None:
    """When they go away or leave: nobody is sent to an empty room. It takes the resident's row itself."""
    lock(resident_id)
    end(resident_id, Result.ABSENT)


def after_restore() -> None:
    """Those that were open in the backup may be long done. They are shown, but remind nobody."""
    Recheck.objects.filter(ended_at=None).update(remind_at=None)


def remind() -> None:
    """Each that is due, taking its resident's row. Of two workers at once, the second finds the deadline moved."""
    for resident_id in _to_remind(timezone.now()).values_list("resident", flat=True):
        with transaction.atomic():
            lock(resident_id)
            now = timezone.now()
            if recheck := _to_remind(now).filter(resident=resident_id).first():
                _remind(recheck, now)


def _to_remind(now: datetime) -> QuerySet[Recheck]:
    return Recheck.objects.filter(ended_at=None, remind_at__lte=now)


def _remind(recheck: Recheck, now: datetime) -> None:
    """The unit's caregivers, and from the second time its senior too. Other units could not open the record."""
    on_duty, unit_id = duty.posts(now), recheck.stay.room.unit_id
    level, people = Level.CAREGIVERS, people_at(Level.CAREGIVERS, unit_id, on_duty)
    if recheck.reminders or not people:
        level, people = Level.SENIOR, people | people_at(Level.SENIOR, unit_id, on_duty)
    phones = Target.objects.exclude(channel=Channel.WEBHOOK)  # A nurse-call system would ring as for an alert.
    recheck.deliveries.waiting().update(due_at=None)
    reached = [phone for phone in phones if calls.is_called(phone, level, unit_id, people)]
    outbox.write(reached, Delivery.Kind.RECHECK, recheck=recheck)
    recheck.remind_at = now + (REMINDS_EVERY if recheck.reminders else OVERDUE_AFTER)
    recheck.reminders += 1
    recheck.save(update_fields=["remind_at", "reminders"])


def _scores_of(recheck: Recheck) -> QuerySet[Assessment]:
    """Without those of a pain that has since been relieved, and the low ones from before its alert."""
    scores = Assessment.objects.filter(resident=recheck.resident_id, at__gte=recheck.set_at - SAME_PAIN_WITHIN)
    if recheck.alert:
        scores = scores.exclude(at__lt=recheck.alert.opened_at, total__lt=F("threshold"))
    relieved = Recheck.objects.filter(resident=recheck.resident_id, result=Result.RELIEVED)
    return scores.filter(pk__gt=relieved.aggregate(last=Max("earlier"))["last"] or 0)
