"""Finding whatever keeps Mien from seeing a resident, or from calling anyone."""

import logging
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from devices.wire import Sight
from healthcare.alerts.escalation import ANSWER_HOLDS, WAITS
from healthcare.alerts.models import Alert
from healthcare.delivery import subscriptions
from healthcare.delivery.channels import TIMEOUT_S
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery, Target
from healthcare.faults import liveness, storage
from healthcare.faults import services as faults
from healthcare.faults.models import Fault, FaultKind
from healthcare.faults.services import FaultKey
from healthcare.home.models import Home
from healthcare.home.queries import the_home
from healthcare.ingest.queries import reading_is_late
from healthcare.residents.consent import exclusions_of, refusals_in
from healthcare.residents.models import Stay
from healthcare.residents.rules import NOT_AGREED, Refusal
from healthcare.sensors.models import LONG_COMPANY, SILENT_AFTER, Placement
from healthcare.timeline.models import QuarterHour

logger = logging.getLogger(__name__)

JUMP_SHOWN_FOR = timedelta(hours=1)
UNSEEN_AFTER = timedelta(days=1)
TIME_TO_BE_SEEN = timedelta(hours=4)
"""Of that day, this much must have been open to Mien."""


def look_for_faults(dead: Collection[FaultKind] = ()) -> None:
    """Only the web process passes `dead`. When the worker runs this, it and the scheduler are plainly alive."""
    home, now = the_home(), timezone.now()
    if home.awaits_review:
        return
    found = {FaultKey(kind) for kind in (*dead, *of_the_machine(home, now))}
    if FaultKind.SCHEDULER not in dead and (reading_is_late(now) or FaultKind.READING in liveness.stalled(now)):
        found.add(FaultKey(FaultKind.READING))
    subscriptions.note_the_unconfirmed()
    found |= {FaultKey(FaultKind.CHANNEL, pk) for pk in Target.objects.failing().values_list("pk", flat=True)}
    found |= {FaultKey(FaultKind.UNREACHED, room_id) for room_id in _rooms_calling_in_vain(now)}
    blind = _rooms_with_a_dead_sensor(now)
    found |= {FaultKey(FaultKind.SENSOR, room_id) for room_id in blind}
    found |= {FaultKey(FaultKind.UNSEEN, room_id) for room_id in _rooms_of_the_unseen(now) - blind}
    faults.keep(found)


def of_the_machine(home: Home, now: datetime) -> Iterator[FaultKind]:
    has_just_jumped = home.clock_jumped_at and now - home.clock_jumped_at < JUMP_SHOWN_FOR
    if home.clock_is_behind:
        yield FaultKind.CLOCK_BEHIND
    elif home.date_is_in_doubt or (has_just_jumped and not home.clock_confirmed):
        yield FaultKind.CLOCK
    if storage.is_nearly_full():
        yield FaultKind.DISK


def send_heartbeat() -> None:
    """To an outside service, which raises the alarm when these stop. None is sent while Mien is stalled."""
    import httpx  # Slow to import, and most processes never send.

    home = the_home()
    if not settings.HEARTBEAT_URL or home.awaits_review or home.clock_is_behind or liveness.stalled(timezone.now()):
        return
    try:
        with httpx.stream("GET", settings.HEARTBEAT_URL, timeout=TIMEOUT_S, follow_redirects=False) as response:
            response.raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:  # Its text would quote the address, which is a secret.
        logger.warning("Could not send the heartbeat: %s", type(error).__name__)


def _rooms_calling_in_vain(now: datetime) -> set[int]:
    """Every unit is being called, and no phone got the last call: nobody is on duty, or each phone is failing."""
    calling = Alert.objects.filter(closed_at=None, level=Level.EVERY_UNIT).exclude(answered_at__gt=now - ANSWER_HOLDS)
    since_the_call = OuterRef("call_at") - WAITS[Level.EVERY_UNIT]
    sent = Delivery.objects.filter(alert=OuterRef("pk"), kind=Delivery.Kind.CALL, sent_at__gte=since_the_call)
    return set(calling.filter(~Exists(sent.not_known_lost())).values_list("room", flat=True))


def _rooms_with_a_dead_sensor(now: datetime) -> set[int]:
    """One that is waiting to be paired is work in hand, which the list of sensors shows."""
    is_dead = Q(sensor__last_contact_at__lte=now - SILENT_AFTER) | Q(sensor__sight=Sight.SENSOR_FAULT)
    placements = Placement.objects.current().filter(is_dead).exclude(sensor__token_hash="")
    return set(placements.values_list("place__room", flat=True))


def _rooms_of_the_unseen(now: datetime) -> set[int]:
    """Where, for a whole day, Mien had a working sensor and leave to use it, and still read no face."""
    since = now - UNSEEN_AFTER
    read = QuarterHour.objects.filter(Q(readable__gt=0) | Q(provisional__gt=0), starts_at__gte=since)
    heard = Q(starts_at__lte=since, sensor__last_contact_at__gt=now - SILENT_AFTER)
    watched = Placement.objects.current().filter(heard, place__occupancies__stay=OuterRef("pk"))
    outage = Fault.objects.filter(kind=FaultKind.SENSOR, starts_at__lt=since + TIME_TO_BE_SEEN)
    stays = Stay.objects.current().filter(Exists(watched), ~Exists(read.filter(resident=OuterRef("resident"))))
    stays = stays.filter(starts_at__lte=since).exclude(
        room__in=outage.reaching_past(now - TIME_TO_BE_SEEN).values("room")
    )
    # It may be a vigil. The ward shows it, and calls nobody.
    visited = Placement.objects.current().filter(heard, sensor__company_since__lte=now - LONG_COMPANY)
    rooms = dict(stays.exclude(room__in=visited.values("place__room")).values_list("resident", "room"))
    if not rooms:
        return set()
    refusals = [refusals_in(rooms.values(), moment) for moment in (since, now)]
    excluded = exclusions_of(rooms, since, now)

    def was_open(resident_id: int) -> bool:
        spans = excluded[resident_id]
        is_agreed = all(each.get(resident_id, Refusal.NO_RESIDENT) not in NOT_AGREED for each in refusals)
        closed_for = sum((span.end - span.start for span in spans), timedelta())
        was_away = any(span.why == Refusal.AWAY for span in spans)
        return is_agreed and not was_away and UNSEEN_AFTER - closed_for >= TIME_TO_BE_SEEN

    return {room_id for resident_id, room_id in rooms.items() if was_open(resident_id)}
