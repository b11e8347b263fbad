from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from devices import wire
from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import units_of
from healthcare.home.models import Unit
from healthcare.sensors.models import Screen
from recognition.errors import InputError


class ScreenForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Where it hangs, such as Nurses' station."), max_length=100)
    units = forms.ModelMultipleChoiceField(
        Unit.objects.none(),
        label=_("Units that it shows"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one unit.")},
    )

    def __init__(self, data: Any, screen: Screen, *, user: User) -> None:
        super().__init__(data, initial={"name": screen.name, "units": screen.units.all() if screen.pk else []})
        self.offered = units_of(user, Role.ADMINISTRATOR).order_by("name")
        self.fields["units"].queryset = self.offered  # type: ignore[attr-defined]


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Pairing code"),
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )

    def clean_code(self) -> str:
        try:
            return wire.split_code(self.cleaned_data["code"])[0]
        except InputError:
            raise ValidationError(_("A code has three groups of four letters and digits. Type it again.")) from None
