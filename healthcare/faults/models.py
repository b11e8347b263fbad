from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.home.dated import Dated
from healthcare.home.models import Room


class FaultKind(models.TextChoices):
    """Worst first."""

    SCHEDULER = "scheduler", _("Mien's scheduler has stopped")
    ALERT_WORKER = "alert_worker", _("The worker that sends alerts has stopped")
    READING = "reading", _("Mien is behind with its reading")
    UNREACHED = "unreached", _("An alert is reaching no phone")
    CHANNEL = "channel", _("A phone is not getting its messages")
    SENSOR = "sensor", _("Sensor is silent or broken")
    UNSEEN = "unseen", _("No face seen for a day")


REMEDIES = {
    FaultKind.SCHEDULER: _("Start the scheduler, and check that the broker and the workers run."),
    FaultKind.ALERT_WORKER: _("Start the worker for the queue “deliveries”."),
    FaultKind.READING: _("Check that the recognition workers run. If they do, add more."),
    FaultKind.UNREACHED: _("Get someone to the room now. Then add a shared phone, or have staff start their duty."),
    FaultKind.CHANNEL: _("Mend each one, and send it a test. It counts as failing until a message gets through."),
    FaultKind.SENSOR: _("Check the sensor's power, its cable and the network."),
    FaultKind.UNSEEN: _("Check that the sensor still points at the chair or the pillow."),
}


class Fault(Dated):
    """Something that keeps Mien from watching or calling. It names a room at most, and never a resident."""

    kind = models.CharField(max_length=20, choices=FaultKind)
    subject = models.BigIntegerField(default=0, help_text="The id of the room or the target, if it is about one.")
    room = models.ForeignKey(Room, models.CASCADE, null=True, related_name="+")
    told_at = models.DateTimeField(null=True)

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["kind", "subject"], condition=Q(ends_at=None), name="one_current_fault"),
        ]

    def __str__(self) -> str:
        return f"fault {self.pk}"


class Pulse(models.Model):
    """When a scheduled task last ran on a queue, which takes the scheduler, the broker and that queue's worker."""

    queue = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"pulse of {self.queue}"
