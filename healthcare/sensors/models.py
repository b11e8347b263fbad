from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from devices import wire
from healthcare.home.dated import Dated
from healthcare.home.models import Place, Unit

SILENT_AFTER = timedelta(minutes=2)
CODE_LASTS = timedelta(minutes=15)
CHECK_LASTS = timedelta(minutes=5)
LONG_COMPANY = timedelta(hours=3)


class Device(models.Model):
    """What is paired by a short-lived code, and known from then on by its token."""

    name = models.CharField(_("name"), max_length=100)
    token_hash = models.CharField(max_length=64, blank=True, db_index=True, help_text="Empty until it is paired.")
    code_hash = models.CharField(max_length=64, blank=True)
    code_expires_at = models.DateTimeField(null=True, blank=True)
    last_contact_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    def is_in_contact(self, now: datetime) -> bool:
        return self.last_contact_at is not None and now - self.last_contact_at < SILENT_AFTER


class Screen(Device):
    """A wall screen."""

    units = models.ManyToManyField(Unit, related_name="+")

    def __str__(self) -> str:
        return f"screen {self.pk}"


class Sensor(Device):
    retired_at = models.DateTimeField(null=True, blank=True)
    company_since = models.DateTimeField(null=True, blank=True, help_text="Every report since then said so.")
    company_at = models.DateTimeField(null=True, blank=True, help_text="The latest, unless one person was seen since.")

    # The latest `wire.Health`.
    agent_version = models.CharField(max_length=40, blank=True)
    backlog = models.PositiveIntegerField(default=0)
    dropped = models.PositiveIntegerField(default=0)
    sight = models.CharField(max_length=20, blank=True)
    fault = models.CharField(max_length=wire.Health.MAX_FAULT, blank=True)

    # The latest `wire.Camera`.
    feed = models.CharField(max_length=20, blank=True)
    model = models.CharField(max_length=60, blank=True)
    serial = models.CharField(max_length=60, blank=True)
    firmware = models.CharField(max_length=60, blank=True)
    usb = models.CharField(max_length=60, blank=True)
    focal_px = models.FloatField(null=True, blank=True)
    depth_scale_mm = models.FloatField(null=True, blank=True)
    camera_changed_at = models.DateTimeField(null=True, blank=True)

    place_kind = ""
    """What it looks at. `queries.sensors_by_stay` fills this in."""

    def __str__(self) -> str:
        return f"sensor {self.pk}"

    @property
    def replays_files(self) -> bool:
        return self.feed == wire.Feed.REPLAY

    def has_long_company(self, now: datetime) -> bool:
        return self.company_since is not None and now - self.company_since >= LONG_COMPANY


class Placement(Dated):
    sensor = models.ForeignKey(Sensor, models.CASCADE, related_name="placements")
    place = models.ForeignKey(Place, models.PROTECT, related_name="placements")

    left_percent = models.PositiveSmallIntegerField(default=0)
    right_percent = models.PositiveSmallIntegerField(default=100)
    farthest_mm = models.PositiveIntegerField(null=True, blank=True)

    check_until = models.DateTimeField(null=True, blank=True)
    checked_at = models.DateTimeField(null=True, blank=True)
    last_check = models.JSONField(null=True, blank=True, help_text="A `wire.Check`: a few numbers, and no reading.")
    checks_empty_room = models.BooleanField(
        default=False, help_text="Whether the latest check began with nobody there."
    )
    false_heads = models.JSONField(
        null=True, blank=True, help_text="Places and sizes. Null before an empty-room check."
    )

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["sensor"], condition=Q(ends_at=None), name="one_current_placement"),
        ]

    def __str__(self) -> str:
        return f"sensor {self.sensor_id} at place {self.place_id}"

    @property
    def zone(self) -> wire.Zone:
        return wire.Zone.model_validate(self, from_attributes=True)

    def is_being_checked(self, now: datetime) -> bool:
        return self.check_until is not None and now < self.check_until
