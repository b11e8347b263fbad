from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.timeline.trends import DAYS_EACH_SIDE
from healthcare.web.fields import DayField
from healthcare.web.trends.presenters.history import View


class HistoryForm(forms.Form):
    day = DayField(label=_("Last day"), required=False)
    view = forms.TypedChoiceField(
        label=_("View"), choices=View.choices, coerce=View, required=False, empty_value=View.DAY
    )
    table = forms.CharField(label=_("Table"), required=False)


class ComparisonForm(forms.Form):
    on = DayField(label=_("Day of the change"), required=False)
    days = forms.TypedChoiceField(
        label=_("Days on each side"),
        choices=[(days, days) for days in DAYS_EACH_SIDE],
        coerce=int,
    )


class ReviewForm(forms.Form):
    note = forms.CharField(
        label=_("What you found, and what will be done"),
        widget=forms.Textarea(attrs={"rows": 4}),
        max_length=2000,
        error_messages={"required": _("Write what you found.")},
    )
