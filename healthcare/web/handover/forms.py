from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import CARE_ROLES, User
from healthcare.accounts.queries import units_of
from healthcare.timeline.rules import QUARTER_HOUR, floor
from healthcare.web.fields import MomentField, ObjectField, offer

SHIFT_HOURS = (8, 12, 24)
USUAL_HOURS = 12  # The longest shift: too much is better than a missed hour.
LONGEST_HOURS = 72


class HandoverForm(forms.Form):
    """Its last hours, or any span. Either is widened to whole quarter-hours, in which summaries are kept."""

    unit = ObjectField(required=False, widget=forms.HiddenInput)
    hours = forms.IntegerField(required=False, min_value=1, max_value=LONGEST_HOURS)
    start = MomentField(label=_("From"), required=False)
    end = MomentField(label=_("To (empty for now)"), required=False)

    def __init__(self, data: Any, *, user: User, now: datetime) -> None:
        super().__init__(data)
        self._now = now
        self.units = list(units_of(user, *CARE_ROLES).order_by("name"))
        offer(self, "unit", {unit.pk: unit for unit in self.units}, str, "")

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        end = min(data["end"] or self._now, self._now).astimezone(UTC)
        start = data["start"] or end - timedelta(hours=data["hours"] or USUAL_HOURS)
        if start >= end:
            raise ValidationError(_("The span must start in the past, and end after it starts."))
        if end - start > timedelta(hours=LONGEST_HOURS):
            raise ValidationError(_("A handover covers at most %(hours)d hours.") % {"hours": LONGEST_HOURS})
        last = floor(end, QUARTER_HOUR)
        self.span = floor(start, QUARTER_HOUR), end if end == last else min(last + QUARTER_HOUR, self._now)

    @property
    def last_hours(self) -> int | None:
        """Unless a span was given."""
        data = self.cleaned_data
        return None if self.errors or data["start"] or data["end"] else data["hours"] or USUAL_HOURS
