from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.web.forms.fields import DayField


class DayForm(forms.Form):
    day = DayField(label=_("Day"), required=False)


class ExportForm(forms.Form):
    first = DayField(label=_("First day"))
    last = DayField(label=_("Last day"))
    rows = forms.ChoiceField(
        label=_("One row for each"),
        choices=[("quarter_hours", _("Quarter-hour")), ("observations", _("Observation (10 seconds)"))],
    )

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("It is before the first day."))
