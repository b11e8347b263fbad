from django.db import models
from django.db.models import Q

from healthcare.accounts.models import User
from healthcare.residents.models import Resident


class Change(models.Model):
    """A slow rise in a resident's negative share, for a clinician to review. It never calls anyone."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="changes", db_index=False)
    noticed_on = models.DateField()
    ended_on = models.DateField(null=True)
    usual_share = models.FloatField()
    recent_share = models.FloatField(help_text="The moving average, at its latest or, once ended, at its highest.")

    reviewed_at = models.DateTimeField(null=True)
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)
    corrected_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["resident", "noticed_on"], name="a_change_is_noticed_once"),
            models.CheckConstraint(
                condition=Q(reviewed_at=None, reviewed_by=None)
                | Q(reviewed_at__isnull=False, reviewed_by__isnull=False),
                name="reviewed_by_a_person",
            ),
        ]

    def __str__(self) -> str:
        return f"change {self.pk}"
