from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.home.dated import Dated
from healthcare.home.models import Place

SILENT_AFTER = timedelta(minutes=2)


class Sensor(models.Model):
    name = models.CharField(_("name"), max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    last_contact_at = models.DateTimeField(null=True, blank=True)
    reports_fault = models.BooleanField(default=False, help_text="The agent answers, but gets no frames.")
    retired_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"sensor {self.pk}"

    def is_in_contact(self, now: datetime) -> bool:
        return self.last_contact_at is not None and now - self.last_contact_at < SILENT_AFTER


class Placement(Dated):
    sensor = models.ForeignKey(Sensor, models.CASCADE, related_name="placements")
    place = models.ForeignKey(Place, models.PROTECT, related_name="placements")

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["sensor"], condition=Q(ends_at=None), name="one_current_placement"),
        ]

    def __str__(self) -> str:
        return f"sensor {self.sensor_id} at place {self.place_id}"
