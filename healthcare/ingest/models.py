from django.db import models

from healthcare.residents.models import Resident
from healthcare.sensors.models import Sensor


class Receipt(models.Model):
    """A report that has been dealt with. It outlives its clip, so that a repeat is known for one."""

    sensor = models.ForeignKey(Sensor, models.CASCADE, related_name="+", db_index=False)
    report_id = models.UUIDField()
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+")
    captured_at = models.DateTimeField(db_index=True)
    received_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sensor", "report_id"], name="a_report_is_stored_once")]

    def __str__(self) -> str:
        return f"receipt {self.pk}"


class Upload(models.Model):
    """A clip that waits to be read. The row goes with the clip."""

    sensor = models.ForeignKey(Sensor, models.CASCADE, related_name="+", db_index=False)
    report_id = models.UUIDField(null=True, help_text="Empty if Mien 0.1 stored it, and wrote its receipt then.")
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+", db_index=False)
    captured_at = models.DateTimeField()
    received_at = models.DateTimeField()
    clip_name = models.CharField(max_length=40)
    urgent = models.BooleanField(default=False, help_text="Its resident has lately looked distressed.")
    claimed_until = models.DateTimeField(help_text="Other workers leave it alone until then.")
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sensor", "report_id"], name="a_clip_waits_once")]

    def __str__(self) -> str:
        return f"upload {self.pk}"

    def receipt(self) -> Receipt:
        shared = ("sensor_id", "report_id", "resident_id", "captured_at", "received_at")
        return Receipt(**{name: getattr(self, name) for name in shared})
