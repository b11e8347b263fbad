"""Whether the scheduler and the workers are alive. Any process can ask, since a dead one cannot say so."""

from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.faults.models import FaultKind, Pulse
from healthcare.queues import DELIVERIES, UPKEEP

STALE_AFTER = {DELIVERIES: timedelta(seconds=45), UPKEEP: timedelta(minutes=2)}
BEATS_WITHIN = timedelta(seconds=30)

REMEDIES = {
    FaultKind.SCHEDULER: _("Start the scheduler, and check that the broker and the workers run."),
    FaultKind.ALERT_WORKER: _("Start the worker for the queue “deliveries”."),
    FaultKind.READING: _("Check that the recognition workers run. If they do, add more."),
    FaultKind.UNREACHED: _("Get someone to the room now. Then add a shared phone, or have staff start their duty."),
    FaultKind.CHANNEL: _("Mend each one, and send it a test. It counts as failing until a message gets through."),
    FaultKind.SENSOR: _("Check the sensor's power, its cable and the network."),
    FaultKind.UNSEEN: _("Check that the sensor still points at the chair or the pillow."),
}


def beat(queue: str) -> None:
    Pulse.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


def expect_beats() -> None:
    """So that a scheduler that has never run is missed too."""
    Pulse.objects.bulk_create((Pulse(queue, timezone.now()) for queue in STALE_AFTER), ignore_conflicts=True)


def ages(now: datetime) -> dict[str, timedelta]:
    return {pulse.queue: now - pulse.at for pulse in Pulse.objects.all()}


def stalled(now: datetime) -> list[FaultKind]:
    """If neither queue has a pulse, the likely cause is what they share."""
    age = dict.fromkeys(STALE_AFTER, timedelta()) | ages(now)
    if age[DELIVERIES] > STALE_AFTER[DELIVERIES]:
        return [FaultKind.SCHEDULER if age[UPKEEP] > BEATS_WITHIN else FaultKind.ALERT_WORKER]
    return [FaultKind.READING] if age[UPKEEP] > STALE_AFTER[UPKEEP] else []
