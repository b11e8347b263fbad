from datetime import datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

LEAP = timedelta(days=1)
"""A clock that has moved further than this may show the wrong date."""
FIRST_BERTH = "A"
"""What a single room's berth, which has no name, is called once the room is shared."""


class Home(models.Model):
    """The one home that an installation serves."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    uuid = models.UUIDField(default=uuid4, editable=False, help_text="Tells its residents from another home's.")
    name = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64, default="UTC")
    language = models.CharField(max_length=10, default="en-gb", help_text="For whoever has not chosen their own.")
    simulated = models.BooleanField(default=False)
    detail_days = models.PositiveIntegerField(null=True, blank=True, help_text="How long observations are kept.")
    discharged_days = models.PositiveIntegerField(null=True, blank=True, help_text="From discharge to erasure.")
    retention_chosen = models.BooleanField(default=False, help_text="Keeping everything is a choice too.")
    awaits_review = models.BooleanField(default=False, help_text="It was restored, and nobody has looked at it since.")
    clock_jumped_at = models.DateTimeField(null=True, blank=True)
    clock_jumped_by = models.DurationField(default=timedelta)
    clock_confirmed = models.BooleanField(default=True, help_text="Since that jump.")
    clock_moved_s = models.BigIntegerField(default=0, help_text="The latest run of jumps, added up, until confirmed.")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_home")]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def date_is_in_doubt(self) -> bool:
        return abs(self.clock_moved_s) > LEAP.total_seconds()

    @property
    def clock_is_behind(self) -> bool:
        """So far that nobody can say whose a clip would be."""
        return self.date_is_in_doubt and self.clock_moved_s < 0

    def has_passed_before(self, moment: datetime) -> bool:
        """Whether the clock had already shown this time when it was last set."""
        return self.clock_jumped_at is not None and moment <= self.clock_jumped_at - self.clock_jumped_by

    @property
    def may_delete_by_age(self) -> bool:
        return not (self.date_is_in_doubt or self.awaits_review)


class Unit(models.Model):
    name = models.CharField(
        max_length=100, unique=True, error_messages={"unique": _("There is already a unit with this name.")}
    )

    def __str__(self) -> str:
        return self.name


class Room(models.Model):
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="rooms")
    name = models.CharField(max_length=40, help_text=_("What is on the door, such as 12."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "name"], name="room_name_is_unique_in_its_unit"),
        ]

    def __str__(self) -> str:
        return _("Room %(name)s") % {"name": self.name}

    def with_bed(self, bed: str) -> str:
        """Where someone stays, as every page says it. `bed` is empty unless the room is shared."""
        return _("%(room)s, bed %(bed)s") % {"room": self, "bed": bed} if bed else str(self)

    def name_with_bed(self, bed: str) -> str:
        """The same, under a heading that already says Room."""
        return _("%(room)s, bed %(bed)s") % {"room": self.name, "bed": bed} if bed else self.name


class Place(models.Model):
    """A chair or a bed: what one sensor looks at."""

    class Kind(models.TextChoices):
        CHAIR = "chair", _("chair")
        BED = "bed", _("bed")

    room = models.ForeignKey(Room, models.PROTECT, related_name="places")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=40, blank=True, help_text=_("Tells two beds or two chairs apart."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "kind", "name"], name="place_is_unique_in_its_room")]

    def __str__(self) -> str:
        return f"{self.room}, {self.get_kind_display()} {self.name}".rstrip()
