from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.care.models import Answer, Pilot, Sign
from healthcare.care.sampling import MOST_CHECKS_A_SHIFT, USUAL_CHECKS_A_SHIFT, Budget
from healthcare.residents.models import Stay
from healthcare.web.fields import DayField, ObjectField, offer, since_field

USUAL_PILOT, LONGEST_PILOT = timedelta(weeks=12), timedelta(weeks=26)


class FindingForm(forms.Form):
    sign = forms.TypedChoiceField(
        label=_("What did you see?"), choices=Sign.choices, coerce=Sign, initial=Sign.OTHER, widget=forms.RadioSelect
    )
    at = since_field(_("When did you find it?"))
    stay = ObjectField(
        error_messages={
            "required": _("Tap a name."),
            "invalid_choice": _("That resident is no longer in your units. Nothing was saved."),
        }
    )

    def __init__(self, data: Any, stays: Sequence[Stay]) -> None:
        super().__init__(data)
        offer(self, "stay", {stay.resident_id: stay for stay in stays}, str, "")


class AnswerForm(forms.Form):
    answer = forms.TypedChoiceField(choices=Answer.choices, coerce=Answer, error_messages={"required": _("Tap one.")})


class PilotForm(forms.Form):
    last_day = DayField(label=_("Last day"), help_text=_("About 12 weeks are needed for 20 residents."))
    by_day = forms.IntegerField(
        label=_("Spot checks in each day shift, for each unit"),
        help_text=_("The day shifts are 06:00 to 14:00 and 14:00 to 22:00."),
        min_value=1,
        max_value=MOST_CHECKS_A_SHIFT,
    )
    by_night = forms.IntegerField(
        label=_("Spot checks in a night, for each unit"),
        help_text=_("Staff look quietly and wake nobody. With 0, the report takes nights to be like days."),
        min_value=0,
        max_value=MOST_CHECKS_A_SHIFT,
    )

    def __init__(self, data: Any, running: Pilot | None) -> None:
        budget = running.budget if running else Budget(USUAL_CHECKS_A_SHIFT, USUAL_CHECKS_A_SHIFT)
        self._first_day = timezone.localdate(running.starts_at if running else None)
        ends_on = timezone.localdate(running.ends_at) if running else self._first_day + USUAL_PILOT
        super().__init__(data, initial={"last_day": ends_on - timedelta(days=1), **budget._asdict()})

    def clean_last_day(self) -> date:
        day: date = self.cleaned_data["last_day"]
        if day < timezone.localdate():
            raise ValidationError(_("That day has passed."))
        if day >= self._first_day + LONGEST_PILOT:
            raise ValidationError(_("A pilot lasts 26 weeks at most, so that it is not forgotten."))
        return day

    @property
    def budget(self) -> Budget:
        return Budget(self.cleaned_data["by_day"], self.cleaned_data["by_night"])
