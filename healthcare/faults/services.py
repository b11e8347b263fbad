"""Keeping the list of faults, and telling of each once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.languages import speaking_to
from healthcare.delivery import outbox
from healthcare.delivery.models import Delivery, Target
from healthcare.faults import storage
from healthcare.faults.models import Boot, Fault, FaultKind, Pulse
from healthcare.home.models import Room, Unit
from healthcare.home.queries import corridor_order, the_home
from healthcare.home.services import lock_home
from healthcare.queues import DELIVERIES

GATHERS_FOR = timedelta(minutes=1)
GATHERS_AT_MOST = timedelta(minutes=5)
SAME_FAULT_WITHIN = timedelta(hours=1)
BACK_FOR_GOOD_AFTER = timedelta(minutes=10)
OFF_AFTER = timedelta(minutes=2)
MESSAGES_KEPT_FOR = timedelta(days=30)
ROOMS_NAMED = 5
STALLED = (FaultKind.SCHEDULER, FaultKind.ALERT_WORKER)
BLIND = (FaultKind.DATABASE, FaultKind.CLIP_STORE, FaultKind.CLOCK_BEHIND)
IN_A_ROOM = (FaultKind.UNREACHED, FaultKind.SENSOR, FaultKind.UNSEEN)


class FaultKey(NamedTuple):
    """What tells one fault from another. `subject` is the id of a room or a target."""

    kind: str
    subject: int = 0


@transaction.atomic
def keep(found: Collection[FaultKey]) -> None:
    """Make these the current faults. One that comes back soon after it was told of is told again only if it stays."""
    lock_home()
    now = timezone.now()
    recent = Fault.objects.reaching_past(now - SAME_FAULT_WITHIN).order_by("pk")
    latest = {FaultKey(fault.kind, fault.subject): fault for fault in recent}
    over = [fault.pk for key, fault in latest.items() if key not in found]
    Fault.objects.current().filter(pk__in=over).update(ends_at=now)
    for key in found:
        if (last := latest.get(key)) is None or last.ends_at:
            room_id = key.subject if key.kind in IN_A_ROOM else None
            told_at = last.told_at if last else None
            Fault.objects.create(**key._asdict(), room_id=room_id, starts_at=now, told_at=told_at)
    _tell(now)


def note_time_off() -> None:
    """Call it before the alerts worker's pulse. If that was missing and no fault says why, all of Mien was off."""
    now = timezone.now()
    if last := Pulse.objects.filter(queue=DELIVERIES, at__lt=now - OFF_AFTER).first():
        explained = Fault.objects.overlapping(last.at, last.at + OFF_AFTER).filter(kind__in=[*STALLED, FaultKind.OFF])
        if not (explained.exists() or the_home().date_is_in_doubt):
            Fault.objects.create(kind=FaultKind.OFF, starts_at=last.at, ends_at=now)


def is_time_to_tell(untold: Sequence[Fault], now: datetime) -> bool:
    """Once no more have come for a while, so that an outage is one message, and a blip is none."""
    ages = [now - fault.starts_at for fault in untold]
    is_urgent = any(fault.kind in (*STALLED, *BLIND) for fault in untold)
    return bool(untold) and (is_urgent or min(ages) >= GATHERS_FOR or max(ages) >= GATHERS_AT_MOST)


def in_words(faults: Collection[Fault]) -> list[str]:
    """A sentence for each kind, worst first. Give the faults in the order in which to name their rooms."""
    rooms: defaultdict[str, list[Room | None]] = defaultdict(list)
    for fault in faults:
        rooms[fault.kind].append(fault.room)
    return [_sentence(kind, list(filter(None, rooms[kind]))) for kind in FaultKind if kind in rooms]


def current() -> QuerySet[Fault]:
    return Fault.objects.current().select_related("room__unit").order_by(*corridor_order("room__"))


def current_in(units: Iterable[Unit]) -> list[Fault]:
    """Those of these units' rooms, and those of the whole home, with any that could not be recorded."""
    unrecorded = [Fault(kind=kind, starts_at=timezone.now())] if (kind := storage.trouble()) else []
    return [*unrecorded, *current().filter(Q(room=None) | Q(room__unit__in=units))]


def forget_old_messages(now: datetime) -> None:
    """The faults themselves stay, for inspections."""
    Delivery.objects.filter(alert=None, created_at__lt=now - MESSAGES_KEPT_FOR).delete()


def after_restore() -> None:
    """The backup's faults and pulses were those of another time. The time since has no record, so it is an outage."""
    last_known = Coalesce(Subquery(Pulse.objects.order_by("-at").values("at")[:1]), "starts_at")
    Fault.objects.current().update(ends_at=Greatest("starts_at", last_known), told_at=None)
    note_time_off()
    Pulse.objects.all().delete()
    Boot.objects.all().delete()


def _tell(now: datetime) -> None:
    """With no target to tell, they wait for one."""
    is_back = Q(told_at__lt=F("starts_at"), starts_at__lte=now - BACK_FOR_GOOD_AFTER)
    untold = list(current().filter(Q(told_at=None) | is_back))
    targets = Target.objects.for_faults()
    if all(fault.kind == FaultKind.CHANNEL for fault in untold):
        targets = targets.filter(failing_since=None)  # By the time that it got the news, it would be false.
    if is_time_to_tell(untold, now) and targets:
        for target in targets:
            with speaking_to(target.user):
                outbox.write([target], Delivery.Kind.FAULT, text="\n".join(in_words(untold)))
        Fault.objects.filter(pk__in=[fault.pk for fault in untold]).update(told_at=now)


def _sentence(kind: FaultKind, rooms: Sequence[Room]) -> str:
    if not rooms:
        return f"{kind.label}."
    named = ", ".join(f"{room} ({room.unit})" for room in rooms[:ROOMS_NAMED])
    if len(rooms) > ROOMS_NAMED:
        named = _("%(rooms)s and %(count)d more") % {"rooms": named, "count": len(rooms) - ROOMS_NAMED}
    return f"{kind.label}: {named}."
