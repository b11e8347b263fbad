from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.models import Outcome
from healthcare.web.pain.forms import done_field


def _note(label: Any) -> forms.CharField:
    box = forms.Textarea(attrs={"rows": 2, "placeholder": " "})  # By which calling.css tells an empty one.
    return forms.CharField(label=label, required=False, max_length=2000, widget=box)


class CloseAlertForm(forms.Form):
    outcome = forms.TypedChoiceField(
        label=_("What did you find?"),
        choices=[(each.value, each.label) for each in Outcome if each != Outcome.STRUCK_OUT],
        coerce=Outcome,
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose what you found.")},
    )
    done = done_field(_("What did you do? (optional)"))
    came_before = _note(_("What came before? (optional)"))
    note = _note(_("What did you see? (optional)"))
    helped = _note(_("What helped? (optional)"))


class SilenceForm(forms.Form):
    lasting = forms.TypedChoiceField(
        label=_("For how long?"),
        choices=[
            (30, _("30 minutes")),
            (60, _("1 hour")),
            (120, _("2 hours")),
            (240, _("4 hours")),
            (480, _("8 hours")),
        ],
        coerce=lambda minutes: timedelta(minutes=int(minutes)),
        initial=30,
        widget=forms.RadioSelect,
    )
