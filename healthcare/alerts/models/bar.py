from django.db import models
from django.db.models import Q

from healthcare.alerts.rules import Word
from healthcare.residents.models import Resident


class BarMove(models.Model):
    """A word of staff that lowers or resets a resident's bar. Those that raise it are the outcomes of alerts."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField()
    word = models.CharField(max_length=20, choices=Word)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["resident", "at", "word"], name="a_bar_moves_once_a_moment"),
            models.CheckConstraint(condition=Q(word__in=[Word.MISSED, Word.RESET]), name="bar_move_is_known"),
        ]

    def __str__(self) -> str:
        return f"bar move {self.pk}"
