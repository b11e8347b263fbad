"""Every change to an alert. Each takes the alert's row, and writes its history and its messages in one transaction."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts import calls, duty
from healthcare.alerts.escalation import ANSWER_HOLDS, LONGEST_SILENCE, WAITS, next_level, people_at
from healthcare.alerts.models import Alert, Duty, Event, Outcome, Silence
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.delivery import outbox
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery
from healthcare.residents.models import Exclusion, Stay
from healthcare.residents.rules import Refusal
from healthcare.residents.services import lock


@transaction.atomic
def open_alert(
    resident_id: int,
    *,
    distressed_since: datetime,
    readable: int,
    negative: int,
    like_pain: bool = False,
    grimaces: int = 0,
    usual_share: float | None,
    trial: bool,
) -> Alert | None:
    """For each moment at which the rule holds. Gives the resident's open alert, or None if they have left.

    One that is open already stays as it is, unless what held it back is over. Then it calls, and tells of the distress
    that there is now, which may be days after that which opened it.
    """
    now = timezone.now()
    lock(resident_id)
    alert = _open_alert_of(resident_id)
    if alert and (alert.call_at or trial):
        return alert
    silence = Silence.objects.at(now).filter(resident=resident_id).first()
    evidence = {
        "distressed_since": distressed_since,
        "judged_at": now,
        "readable": readable,
        "negative": negative,
        "like_pain": like_pain,
        "grimaces": grimaces,
        "usual_share": usual_share,
    }
    if alert is None:
        if not (stay := Stay.objects.current().filter(resident=resident_id).first()):
            return None
        alert = Alert.objects.create(resident_id=resident_id, room=stay.room, opened_at=now, trial=trial, **evidence)
        alert.events.create(at=now, kind=Event.Kind.OPENED, room=alert.room)
        if trial:
            alert.events.create(at=now, kind=Event.Kind.HELD_FOR_TRIAL)
        elif silence:
            alert.events.create(at=now, kind=Event.Kind.SILENCED, by=silence.by, until=silence.ends_at)
    if not (trial or silence or alert.someone_is_going(now) or is_absent(resident_id, now)):
        _change(alert, **evidence)
        _call(alert, now)
    return alert


def escalate_overdue() -> None:
    """Make each call that is due. Of two workers at once, the second finds the deadline moved."""
    for alert_id in _overdue(timezone.now()).order_by("call_at").values_list("pk", flat=True):
        with transaction.atomic():
            now = timezone.now()
            if alert := _overdue(now).select_for_update(no_key=True).filter(pk=alert_id).first():
                _call(alert, now)


@transaction.atomic
def answer(alert: Alert, *, by: User) -> bool:
    """Say "I'm going". False if it is closed or someone is already on their way: of two taps at once, one wins."""
    now = _take(alert)
    if alert.closed_at or alert.someone_is_going(now):
        return False
    _change(alert, answered_at=now, answered_by=by, call_at=alert.call_at and now + ANSWER_HOLDS)
    _heed(alert, now, Event.Kind.ANSWERED, by=by)
    calls.stand_down(alert, Delivery.Kind.ANSWERED)
    audit.record(by, Action.CHANGED_CARE, alert.resident_id)
    return True


@transaction.atomic
def take_back(alert: Alert, *, by: User) -> bool:
    """Unsay one's own "I'm going". Those who were called last are called again at once."""
    now = _take(alert)
    if alert.closed_at or not alert.someone_is_going(now) or alert.answered_by_id != by.pk:
        return False
    if alert.heeded_at == alert.answered_at:  # The time to answer runs on.
        _change(alert, heeded_at=None)
    _change(alert, answered_at=None, answered_by=None, call_at=alert.call_at and now)
    alert.events.create(at=now, kind=Event.Kind.TAKEN_BACK, by=by)
    if _overdue(now).filter(pk=alert.pk).exists():
        alert.level = max(alert.level - 1, Level.NOBODY)
        _call(alert, now)
    audit.record(by, Action.CHANGED_CARE, alert.resident_id)
    return True


@transaction.atomic
def close(alert: Alert, outcome: Outcome, *, by: User, came_before: str = "", note: str = "", helped: str = "") -> bool:
    """False if someone else closed it first, whose outcome then stands."""
    if was_open := _close(alert, outcome, by=by, came_before=came_before, note=note, helped=helped):
        audit.record(by, Action.CHANGED_CARE, alert.resident_id)
    return was_open


@transaction.atomic
def strike_out(alert: Alert, *, by: User) -> None:
    """It no longer counts. If it is open, it is closed in the name of whoever struck it out. What staff wrote stays."""
    _close(alert, Outcome.STRUCK_OUT, by=by)  # Not audited: an entry beside the striking out would betray the alert.
    if not alert.struck_out:
        _change(alert, struck_out=True)
        alert.events.create(at=timezone.now(), kind=Event.Kind.STRUCK_OUT, by=by)


@transaction.atomic
def silence(resident_id: int, lasting: timedelta, *, by: User) -> Silence:
    """It replaces any that is under way. An alert that was calling starts over once this ends."""
    if not timedelta() < lasting <= LONGEST_SILENCE:
        raise ValidationError(_("A silence lasts 8 hours at most."))
    lock(resident_id)
    now = timezone.now()
    Silence.objects.reaching_past(now).filter(resident=resident_id).update(ends_at=now)
    if alert := _open_alert_of(resident_id):
        _heed(alert, now, Event.Kind.SILENCED, by=by, until=now + lasting)
        _start_over(alert, now)
        calls.stand_down(alert, Delivery.Kind.HELD)
    audit.record(by, Action.CHANGED_CARE, resident_id)
    return Silence.objects.create(resident_id=resident_id, by=by, starts_at=now, ends_at=now + lasting)


@transaction.atomic
def end_silence(resident_id: int, *, by: User) -> bool:
    lock(resident_id)
    now = timezone.now()
    ended = Silence.objects.reaching_past(now).filter(resident=resident_id).update(ends_at=now)
    if ended and (alert := _open_alert_of(resident_id)):
        alert.events.create(at=now, kind=Event.Kind.SILENCE_ENDED, by=by)
    if ended:
        audit.record(by, Action.CHANGED_CARE, resident_id)
    return bool(ended)


@transaction.atomic
def follow(stay: Stay) -> None:
    """An open alert moves with its resident. Those who were called have the wrong room, so calling starts over."""
    alert = _open_alert_of(stay.resident_id)
    if alert and alert.room_id != stay.room_id:
        now = timezone.now()
        _change(alert, room=stay.room)
        _start_over(alert, now)
        alert.events.create(at=now, kind=Event.Kind.MOVED, room=stay.room)
        calls.stand_down(alert, Delivery.Kind.HELD)


@transaction.atomic
def hold_for_absence(resident_id: int) -> None:
    """When they go away or leave. Their open alert stays on the ward, but nobody is called to an empty room."""
    lock(resident_id)
    if (alert := _open_alert_of(resident_id)) and alert.call_at:
        _change(alert, level=Level.NOBODY, call_at=None)
        _heed(alert, timezone.now(), Event.Kind.HELD_FOR_ABSENCE)
        calls.stand_down(alert, Delivery.Kind.HELD)


def is_absent(resident_id: int, now: datetime) -> bool:
    is_away = Exclusion.objects.at(now).filter(resident=resident_id, why=Refusal.AWAY).exists()
    return is_away or not Stay.objects.current().filter(resident=resident_id).exists()


def _close(alert: Alert, outcome: Outcome, *, by: User, **notes: str) -> bool:
    now = _take(alert)
    if alert.closed_at:
        return False
    _change(alert, closed_at=now, closed_by=by, outcome=outcome, call_at=None, **notes)
    _heed(alert, now, Event.Kind.CLOSED, by=by)
    calls.stand_down(alert, Delivery.Kind.CLOSED)
    return True


def _call(alert: Alert, now: datetime) -> None:
    on_duty, unit_id = duty.posts(now), alert.room.unit_id
    level = next_level(alert.level, unit_id, on_duty)
    people = people_at(level, unit_id, on_duty)
    _change(alert, trial=False, level=level, call_at=now + WAITS[level], first_called_at=alert.first_called_at or now)
    alert.events.create(at=now, kind=Event.Kind.CALLED, level=level, on_duty=len(people))
    calls.call(alert, level, people)


def _heed(alert: Alert, now: datetime, kind: Event.Kind, **details: object) -> None:
    """Record what someone did. The first such thing after a call ends the time to answer."""
    alert.events.create(at=now, kind=kind, **details)
    if alert.first_called_at and not alert.heeded_at:
        _change(alert, heeded_at=now)


def _start_over(alert: Alert, now: datetime) -> None:
    waits = alert.call_at is None or alert.someone_is_going(now)
    _change(alert, level=Level.NOBODY, call_at=alert.call_at if waits else now)


def _overdue(now: datetime) -> QuerySet[Alert]:
    silenced = Silence.objects.at(now).values("resident")
    return Alert.objects.filter(closed_at=None, call_at__lte=now).exclude(resident__in=silenced)


def _open_alert_of(resident_id: int) -> Alert | None:
    return Alert.objects.select_for_update(no_key=True).filter(resident=resident_id, closed_at=None).first()


def _take(alert: Alert) -> datetime:
    """Wait for its row, and read it again. Gives the time at which that was done."""
    alert.refresh_from_db(from_queryset=Alert.objects.select_for_update(no_key=True))
    return timezone.now()


def _change(alert: Alert, **fields: object) -> None:
    for name, value in fields.items():
        setattr(alert, name, value)
    alert.save(update_fields=fields)


@transaction.atomic
def after_restore() -> None:
    """What was under way when the backup was made is long over. Its open alerts are shown, but call nobody."""
    outbox.drop_waiting()
    Alert.objects.filter(closed_at=None).update(level=Level.NOBODY, call_at=None)
    Duty.objects.all().delete()
