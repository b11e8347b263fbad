from collections import Counter
from datetime import date, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from healthcare.alerts.rules import RULES, Sensitivity
from healthcare.web.fields import DayField

LONGEST_TRIAL = timedelta(weeks=8)
SUITS = {
    Sensitivity.LOW: _("Misses more short spells."),
    Sensitivity.STANDARD: _("Suits most residents."),
    Sensitivity.HIGH: _("For faces that show little. More of its alerts are false."),
}


def _choice(title: object, sensitivity: Sensitivity, alerts: Counter[str]) -> str:
    rule, count = RULES[sensitivity], alerts[sensitivity]
    when = _("Calls after %(minutes)s minutes of plain distress, or %(grimaces)d grimaces in a quarter of an hour.") % {
        "minutes": floatformat(rule.negative_for / timedelta(minutes=1)),
        "grimaces": rule.grimaces,
    }
    preview = ngettext("%(count)d alert in the last two weeks", "%(count)d alerts in the last two weeks", count)
    return format_html(
        '<span class="stack tight"><b>{}</b> <span class="muted">{} {}</span> <span>{}</span></span>',
        title,
        when,
        SUITS[sensitivity],
        preview % {"count": count},
    )


class SensitivityForm(forms.Form):
    """Each choice says what it would have done, so that it is seen before saving."""

    sensitivity = forms.ChoiceField(label=_("How readily Mien alerts"), widget=forms.RadioSelect)

    def __init__(self, *args: Any, alerts: Counter[str], home: Sensitivity | None = None, **kwargs: Any) -> None:
        """With `home`, it is a resident's form, and offers to follow the home."""
        super().__init__(*args, **kwargs)
        choices = [(each.value, _choice(each.label, each, alerts)) for each in Sensitivity]
        if home:
            choices.insert(0, ("home", _choice(_("Same as the home (%(now)s)") % {"now": home.label}, home, alerts)))
        field = self.fields["sensitivity"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


class PolicyForm(SensitivityForm):
    trial_last_day = DayField(
        label=_("Silent trial: its last day"),
        help_text=_("Until then alerts are shown on the ward, but nobody is called. Leave it empty to call people."),
        required=False,
    )

    def clean_trial_last_day(self) -> date | None:
        day: date | None = self.cleaned_data["trial_last_day"]
        if day and day < timezone.localdate():
            raise ValidationError(_("That day has passed. To end the trial now, leave this empty."))
        if day and day > timezone.localdate() + LONGEST_TRIAL:
            raise ValidationError(_("A trial lasts 8 weeks at most, so that it is not forgotten."))
        return day
