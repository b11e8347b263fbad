from collections import Counter

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.residents.models import Resident, RestingFace
from healthcare.sensors.models import Sensor
from healthcare.timeline.rules import Hours, Tally
from recognition.reading import Eyes, Status


class Observation(models.Model):
    """A reading, stored for a resident. Those without an expression explain the timeline's gaps."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="observations", db_index=False)
    slot = models.DateTimeField(help_text="The start of the 10 s in which it was captured.")
    sensor = models.ForeignKey(Sensor, models.PROTECT, related_name="+", null=True, db_index=False)
    status = models.CharField(max_length=20)
    reason = models.CharField(max_length=40, blank=True)
    expression = models.CharField(max_length=40, blank=True)
    confidence = models.FloatField(null=True, help_text="The model's probability for the expression.")
    negative = models.BooleanField(default=False, help_text="Whether it looked distressed, for this resident.")
    distress = models.FloatField(null=True, help_text="The probability of distress, if the model judged the face.")
    evidence = models.FloatField(null=True, help_text="Its log-odds above the resident's threshold at the time.")
    eyes = models.CharField(max_length=6, blank=True, help_text="Open or closed. Empty when in doubt.")
    calibrated = models.BooleanField(help_text="Whether a resting face was used. If not, it is provisional.")
    model = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["resident", "slot"], name="one_observation_a_slot"),
            models.CheckConstraint(condition=Q(status__in=[each.value for each in Status]), name="status_is_known"),
            models.CheckConstraint(
                condition=(Q(status="read") & ~Q(expression="")) | (~Q(status="read") & Q(expression="")),
                name="expression_if_and_only_if_read",
            ),
            models.CheckConstraint(condition=Q(negative=False) | Q(status="read"), name="negative_only_if_read"),
            models.CheckConstraint(condition=Q(eyes__in=["", *(each.value for each in Eyes)]), name="eyes_are_known"),
        ]

    def __str__(self) -> str:
        return f"observation {self.pk}"


class Threshold(models.Model):
    """The probability of distress from which this resident's face is negative. It goes with their resting face."""

    resting_face = models.OneToOneField(RestingFace, models.CASCADE, primary_key=True, related_name="+")
    distress = models.FloatField()
    model = models.CharField(max_length=100)
    first_slot = models.DateTimeField(help_text="Of the observations that it was learnt from.")
    last_slot = models.DateTimeField()

    def __str__(self) -> str:
        return f"threshold of resident {self.pk}"


BY_HOUR = ("readable_by_hour", "negative_by_hour", "eyes_read_by_hour", "eyes_closed_by_hour")
"""The columns of a `Day` that hold its `Hours`, in order."""


class Summary(models.Model):
    """A stored `Tally`. The counts are JSON because a model names its own expressions."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+", db_index=False)
    expressions = models.JSONField()
    provisional = models.PositiveIntegerField()
    gaps = models.JSONField()
    read_by = models.JSONField(help_text="Slots read, by model version.")
    readable = models.PositiveIntegerField(help_text="The sum of the expressions, for reads that span residents.")
    negative = models.PositiveIntegerField(help_text="How many of those were negative.")
    eyes_read = models.PositiveIntegerField(help_text="In how many readable slots the eyes were open or closed.")
    eyes_closed = models.PositiveIntegerField()

    class Meta:
        abstract = True

    @property
    def tally(self) -> Tally:
        return Tally(
            Counter(self.expressions),
            self.provisional,
            Counter(self.gaps),
            Counter(self.read_by),
            self.negative,
            self.eyes_read,
            self.eyes_closed,
        )


class QuarterHour(Summary):
    starts_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["resident", "starts_at"], name="one_summary_a_quarter_hour")]

    def __str__(self) -> str:
        return f"quarter-hour {self.pk}"


class Day(Summary):
    date = models.DateField(help_text="In the home's time zone.")
    readable_by_hour = models.JSONField()
    negative_by_hour = models.JSONField()
    eyes_read_by_hour = models.JSONField()
    eyes_closed_by_hour = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["resident", "date"], name="one_summary_a_day")]
        indexes = [models.Index(fields=["date"], name="days_of_a_whole_home")]

    def __str__(self) -> str:
        return f"day {self.pk}"

    @property
    def hours(self) -> Hours:
        return Hours(self.readable_by_hour, self.negative_by_hour, self.eyes_read_by_hour, self.eyes_closed_by_hour)


class NoteKind(models.TextChoices):
    VISIT = "visit", _("Visit")
    ACTIVITY = "activity", _("Activity")
    MEAL = "meal", _("Meal")
    MEDICATION = "medication", _("Medication change")
    PAIN = "pain", _("Pain")


class Note(models.Model):
    """Something that happened, in the staff's own words. No sensor saw it, so striking out a span leaves it."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="notes", db_index=False)
    at = models.DateTimeField(help_text="When it happened.")
    kind = models.CharField(max_length=20, choices=NoteKind)
    text = models.CharField(max_length=500, blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    written_at = models.DateTimeField(help_text="When it was written, or last corrected.")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(kind__in=NoteKind.values), name="note_kind_is_known")]
        indexes = [models.Index(fields=["resident", "at"], name="notes_by_time")]

    def __str__(self) -> str:
        return f"note {self.pk}"
