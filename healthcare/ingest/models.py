from django.db import models
from django.db.models import Q

from healthcare.residents.models import Resident
from healthcare.sensors.models import Sensor


class UploadQuerySet(models.QuerySet["Upload"]):
    def waiting(self) -> "UploadQuerySet":
        return self.filter(finished_at=None)


class Upload(models.Model):
    """A report that was accepted. It outlives its clip, so that a repeat is known for one."""

    sensor = models.ForeignKey(Sensor, models.CASCADE, related_name="+", db_index=False)
    report_id = models.UUIDField()
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+")
    captured_at = models.DateTimeField(db_index=True)
    received_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    clip_name = models.CharField(max_length=40, blank=True, help_text="In the clip store, while it waits.")
    due_at = models.DateTimeField(help_text="When the sweep wakes a worker for it again.")
    claimed_until = models.DateTimeField(help_text="Other workers leave it alone until then.")
    attempts = models.PositiveSmallIntegerField(default=0)

    objects = UploadQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sensor", "report_id"], name="a_report_is_stored_once"),
            models.CheckConstraint(
                condition=(Q(finished_at=None) & ~Q(clip_name="")) | Q(finished_at__isnull=False, clip_name=""),
                name="clip_is_kept_only_while_it_waits",
            ),
        ]
        indexes = [models.Index(fields=["due_at"], condition=Q(finished_at=None), name="waiting_uploads")]

    def __str__(self) -> str:
        return f"upload {self.pk}"
