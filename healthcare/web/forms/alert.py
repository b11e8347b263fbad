from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.models import Outcome


class CloseAlertForm(forms.Form):
    outcome = forms.ChoiceField(
        label=_("What did you find?"),
        choices=[(each.value, each.label) for each in Outcome if each != Outcome.STRUCK_OUT],
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose what you found.")},
    )
    note = forms.CharField(
        label=_("Note (optional)"),
        help_text=_("What came before, what you saw, and what helped."),
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
