from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.home.dated import Dated
from healthcare.home.models import Room


class FaultKind(models.TextChoices):
    """Worst first."""

    OFF = "off", _("Mien was not running")  # It can be recorded only once it is over.
    DATABASE = "database", _("Mien is not watching: it cannot save to its database")
    CLIP_STORE = "clip_store", _("Mien is not watching: it cannot save clips")
    CLOCK_BEHIND = "clock_behind", _("Mien is not watching: the server's clock has gone back by over a day")
    SCHEDULER = "scheduler", _("Mien's scheduler has stopped")
    ALERT_WORKER = "alert_worker", _("The worker that sends alerts has stopped")
    READING = "reading", _("Mien is behind with its reading")
    UNREACHED = "unreached", _("An alert is reaching no phone")
    CHANNEL = "channel", _("A phone is not getting its messages")
    SENSOR = "sensor", _("Sensor is silent or broken")
    UNSEEN = "unseen", _("No face seen for a day")
    CLOCK = "clock", _("The server's clock has jumped")
    DISK = "disk", _("The server's disk is nearly full")


REMEDIES = {
    FaultKind.DATABASE: _("Free some space on the server's disk, and check that the database runs."),
    FaultKind.CLIP_STORE: _("Free some space on the server's disk, or check the S3 store."),
    FaultKind.CLOCK_BEHIND: _("Put the server's clock right. If it is right, confirm the date under Faults."),
    FaultKind.SCHEDULER: _("Start the scheduler, and check that the broker and the workers run."),
    FaultKind.ALERT_WORKER: _("Start the worker for the queue “deliveries”."),
    FaultKind.READING: _("Check that the recognition workers run. If they do, add more."),
    FaultKind.UNREACHED: _("Get someone to the room now. Then add a shared phone, or have staff start their duty."),
    FaultKind.CHANNEL: _("Mend each one, and send it a test. It counts as failing until a message gets through."),
    FaultKind.SENSOR: _("Check the sensor's power, its cable and the network."),
    FaultKind.UNSEEN: _("Check that the sensor still points at the chair or the pillow."),
    FaultKind.CLOCK: _("Check the server's clock, and turn on NTP. If it is right, confirm the date under Faults."),
    FaultKind.DISK: _("Free some space, or keep observations for fewer days, under Set-up."),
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


class Boot(models.Model):
    """One run of a server's machine. When its clock is set, it seems to have started at another time."""

    id = models.CharField(max_length=40, primary_key=True)
    started_at_s = models.FloatField(help_text="The Unix time, less the time that the machine has been running.")

    def __str__(self) -> str:
        return f"boot {self.id}"
