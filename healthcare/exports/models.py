from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.home.models import Unit
from healthcare.residents.models import Resident
from healthcare.timeline.trends import USUAL_DAYS_EACH_SIDE


class Format(models.TextChoices):
    PDF = "pdf", _("Report (PDF)")
    XLSX = "xlsx", _("Workbook (XLSX)")
    CSV = "csv", _("Table (CSV)")
    FHIR = "fhir", _("Bundle (FHIR R4)")


class Job(models.Model):
    """An export that a worker makes. The row and its file go together, a day after it was asked for."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        READY = "ready"
        FAILED = "failed"
        TOO_SLOW = "too_slow"
        OUTDATED = "outdated"
        """Something in it was erased or struck out."""

    UNFINISHED = (State.WAITING, State.RUNNING)

    by = models.ForeignKey(User, models.CASCADE, related_name="exports")
    resident = models.ForeignKey(Resident, models.CASCADE, null=True, related_name="+")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")
    covers = models.ManyToManyField(Resident, related_name="+")
    first = models.DateField()
    last = models.DateField()
    format = models.CharField(max_length=10, choices=Format)
    table = models.CharField(max_length=20)
    compare_at = models.DateField(null=True, help_text="The day that a report compares before and after.")
    compare_days = models.PositiveSmallIntegerField(default=USUAL_DAYS_EACH_SIDE, help_text="On each side of it.")
    asked_at = models.DateTimeField()

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="It also tells one worker's claim from the next.")
    heard_at = models.DateTimeField(null=True, help_text="When its worker last reported.")
    percent = models.PositiveSmallIntegerField(default=0)
    file = models.CharField(max_length=100, blank=True, help_text="Named before it is saved, so that none is a stray.")
    size = models.PositiveBigIntegerField(null=True, help_text="In bytes, once downloaded.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(resident=None, unit__isnull=False) | Q(resident__isnull=False, unit=None),
                name="export_is_of_a_resident_or_a_unit",
            ),
            models.CheckConstraint(condition=~Q(state="ready", file=""), name="ready_export_has_a_file"),
        ]

    def __str__(self) -> str:
        return f"export {self.pk}"
