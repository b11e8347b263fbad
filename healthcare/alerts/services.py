from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts import queries
from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.rules import RULE, is_sustained, quiet_until
from healthcare.residents.models import Stay
from healthcare.residents.services import lock


@transaction.atomic
def open_if_due(resident_id: int) -> Alert | None:
    """Apply the opening rule. It looks back from now, so a backlog from hours ago calls nobody."""
    now = timezone.now()
    window = queries.windows([resident_id], now)[resident_id]
    if not is_sustained(window, RULE):
        return None
    lock(resident_id)
    if last := Alert.objects.filter(resident=resident_id, struck_out=False).order_by("opened_at").last():
        distress_seen = last.outcome != Outcome.NO_DISTRESS
        if last.closed_at is None or now < quiet_until(last.closed_at, RULE, distress_seen=distress_seen):
            return None
    stay = Stay.objects.current().filter(resident=resident_id).first()
    if stay is None:
        return None
    return Alert.objects.create(
        resident_id=resident_id,
        room_id=stay.room_id,
        distressed_since=window.first_negative_at or now,
        opened_at=now,
        readable=window.readable,
        negative=window.negative,
    )


def answer(alert: Alert, *, by: User) -> bool:
    """Say "I'm going". False if it is closed or someone is already on their way: of two taps at once, one wins."""
    now = timezone.now()
    unanswered = Q(answered_at=None) | Q(answered_at__lte=now - RULE.answer_holds)
    won = Alert.objects.filter(unanswered, pk=alert.pk, closed_at=None).update(answered_at=now, answered_by=by)
    alert.refresh_from_db()
    return bool(won)


def close(alert: Alert, outcome: Outcome, *, by: User, note: str = "") -> bool:
    """False if someone else closed it first, whose outcome then stands."""
    still_open = Alert.objects.filter(pk=alert.pk, closed_at=None)
    won = still_open.update(closed_at=timezone.now(), closed_by=by, outcome=outcome, note=note)
    alert.refresh_from_db()
    return bool(won)


def strike_out_unfounded(resident_id: int, start: datetime, end: datetime, *, by: User) -> None:
    """After a span's observations are deleted: alerts that would not have opened without them no longer count.

    One that is still open is closed in the name of whoever struck the span out. What staff wrote is kept.
    """
    for alert in Alert.objects.filter(resident=resident_id, opened_at__range=(start, end + RULE.looks_back)):
        if not is_sustained(queries.windows([resident_id], alert.opened_at)[resident_id], RULE):
            close(alert, Outcome.STRUCK_OUT, by=by)
            Alert.objects.filter(pk=alert.pk).update(struck_out=True)


def follow(stay: Stay) -> None:
    """An open alert moves with its resident, so that staff go to the right room."""
    Alert.objects.filter(resident=stay.resident_id, closed_at=None).update(room=stay.room)
