"""Whether the scheduler and the workers are alive. Any process can ask, since a dead one cannot say so."""

from datetime import datetime, timedelta

from django.utils import timezone

from healthcare.faults.models import FaultKind, Pulse
from healthcare.queues import DELIVERIES, UPKEEP

STALE_AFTER = {DELIVERIES: timedelta(seconds=45), UPKEEP: timedelta(minutes=2)}
FRESH_FOR = timedelta(seconds=30)
WEB = "web"
"""No queue. A web process writes this pulse to see whether it can."""


def record_pulse(queue: str) -> None:
    Pulse.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


def expect_pulses() -> None:
    """So that a scheduler that has never run is missed too."""
    Pulse.objects.bulk_create((Pulse(queue, timezone.now()) for queue in STALE_AFTER), ignore_conflicts=True)


def ages(now: datetime) -> dict[str, timedelta]:
    return {pulse.queue: now - pulse.at for pulse in Pulse.objects.exclude(queue=WEB)}


def since_last_running(now: datetime) -> timedelta:
    """Of the processes that look at the clock before they write a pulse. Zero in a new installation."""
    return min((now - pulse.at for pulse in Pulse.objects.filter(queue__in=[WEB, DELIVERIES])), default=timedelta())


def stalled(now: datetime) -> list[FaultKind]:
    """If neither queue has a pulse, the likely cause is what they share."""
    age = dict.fromkeys(STALE_AFTER, timedelta()) | ages(now)
    if age[DELIVERIES] > STALE_AFTER[DELIVERIES]:
        return [FaultKind.SCHEDULER if age[UPKEEP] > FRESH_FOR else FaultKind.ALERT_WORKER]
    return [FaultKind.READING] if age[UPKEEP] > STALE_AFTER[UPKEEP] else []
