from datetime import datetime
from functools import cache, cached_property

from django.db import models
from django.db.models import Case, F, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.alerts.escalation import ANSWER_HOLDS
from healthcare.delivery.levels import Level
from healthcare.home.dated import Dated
from healthcare.home.models import Room
from healthcare.residents.models import Resident, bed_name


class Outcome(models.TextChoices):
    PAIN = "pain", _("Pain")
    INFECTION = "infection", _("Signs of infection")
    DELIRIUM = "delirium", _("Sudden confusion (delirium)")
    UNMET_NEED = "unmet_need", _("Needed something: toilet, drink, company")
    OTHER = "other", _("Distressed, other or unknown cause")
    NO_DISTRESS = "no_distress", _("No distress seen")
    STRUCK_OUT = "struck_out", _("Struck out")


@cache
def bed_of_alert() -> Case:
    """For `annotate`. A closed alert keeps the bed that its resident had then."""
    until = Coalesce(OuterRef("closed_at"), F("starts_at"))
    return bed_name(stay__resident=OuterRef("resident"), starts_at__lte=until)


class Alert(models.Model):
    """Open until a person closes it. It keeps the counts that opened it, so that it can explain itself."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="alerts")
    room = models.ForeignKey(Room, models.PROTECT, related_name="+")
    distressed_since = models.DateTimeField()
    opened_at = models.DateTimeField()
    judged_at = models.DateTimeField(help_text="When the counts were taken. One that was held back takes new ones.")
    readable = models.PositiveSmallIntegerField()
    negative = models.PositiveSmallIntegerField()
    like_pain = models.BooleanField(default=False, help_text="Most of the negative ones looked like pain.")
    grimaces = models.PositiveSmallIntegerField(default=0, help_text="How many, if it opened as they kept returning.")
    usual_share = models.FloatField(null=True, blank=True, help_text="The resident's usual negative share, if known.")
    trial = models.BooleanField(default=False, help_text="It opened in a silent trial, and nobody was ever called.")

    level = models.PositiveSmallIntegerField(choices=Level, default=Level.NOBODY, help_text="Who was called last.")
    call_at = models.DateTimeField(null=True, blank=True, help_text="The next call. Empty while it is held back.")

    first_called_at = models.DateTimeField(null=True, blank=True)
    heeded_at = models.DateTimeField(null=True, blank=True, help_text="When someone first acted on a call.")

    answered_at = models.DateTimeField(null=True, blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    closed_at = models.DateTimeField(null=True, blank=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    came_before = models.TextField(blank=True)
    note = models.TextField(blank=True, help_text="What was seen.")
    helped = models.TextField(blank=True)
    struck_out = models.BooleanField(default=False, help_text="It rested on observations that were struck out.")

    silenced_until: datetime | None = None
    is_theirs = False
    """`alerts.queries` fills these two in, for whoever is asking."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["resident"], condition=Q(closed_at=None), name="one_open_alert"),
            models.CheckConstraint(condition=Q(negative__lte=F("readable")), name="negative_is_part_of_readable"),
            models.CheckConstraint(
                condition=Q(answered_at=None, answered_by=None)
                | Q(answered_at__isnull=False, answered_by__isnull=False),
                name="answered_by_a_person",
            ),
            models.CheckConstraint(
                condition=Q(closed_at=None, closed_by=None, outcome="")
                | Q(closed_at__isnull=False, closed_by__isnull=False, outcome__in=Outcome.values),
                name="closed_by_a_person_with_an_outcome",
            ),
            models.CheckConstraint(
                condition=Q(call_at=None) | Q(closed_at=None, trial=False), name="closed_or_trial_calls_nobody"
            ),
        ]
        indexes = [models.Index(fields=["call_at"], condition=Q(closed_at=None), name="open_alerts")]

    def __str__(self) -> str:
        return f"alert {self.pk}"

    @cached_property
    def bed(self) -> str:
        """Its name, if the room is shared. `alerts.queries` fills this in for many alerts at once."""
        return str(Alert.objects.filter(pk=self.pk).values_list(bed_of_alert(), flat=True).get())

    @property
    def where(self) -> str:
        return self.room.with_bed(self.bed)

    def someone_is_going(self, now: datetime) -> bool:
        return self.answered_at is not None and now - self.answered_at < ANSWER_HOLDS

    @property
    def sounds(self) -> bool:
        """Whether a screen should chime for it, while nobody is going."""
        return self.call_at is not None and self.silenced_until is None


class Event(models.Model):
    """One line of an alert's history."""

    class Kind(models.TextChoices):
        OPENED = "opened"
        HELD_FOR_TRIAL = "held_for_trial"
        HELD_FOR_ABSENCE = "held_for_absence"
        CALLED = "called"
        ANSWERED = "answered"
        TAKEN_BACK = "taken_back"
        SILENCED = "silenced"
        SILENCE_ENDED = "silence_ended"
        MOVED = "moved"
        CLOSED = "closed"
        STRUCK_OUT = "struck_out"

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="events")
    at = models.DateTimeField()
    kind = models.CharField(max_length=20, choices=Kind)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    level = models.PositiveSmallIntegerField(choices=Level, null=True, help_text="Who was called.")
    on_duty = models.PositiveSmallIntegerField(null=True, help_text="How many people that was.")
    until = models.DateTimeField(null=True, help_text="The end of a silence.")
    room = models.ForeignKey(Room, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"event {self.pk}"


class Silence(Dated):
    """While it lasts, a resident's alerts open and are shown, but call nobody."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="silences")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.CheckConstraint(condition=Q(ends_at__isnull=False), name="every_silence_expires"),
        ]

    def __str__(self) -> str:
        return f"silence {self.pk}"


class Duty(models.Model):
    """A caregiver is called only until their latest duty ends."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="duty")
    ends_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"duty of user {self.pk}"
