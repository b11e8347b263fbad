from django.db import models

from healthcare.accounts.models import User
from healthcare.alerts.rules import Sensitivity
from healthcare.residents.models import Resident


class SensitivityChange(models.Model):
    """Who gave a resident which sensitivity. The audit log outlives an erasure, so it does not say which."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sensitivity = models.CharField(max_length=10, choices=Sensitivity, blank=True, help_text="Empty for the home's.")

    def __str__(self) -> str:
        return f"sensitivity change {self.pk}"
