from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.alerts.models import Outcome
from healthcare.home.models import Place
from healthcare.sensors.models import Placement
from healthcare.sensors.queries import places_managed_by


class DayField(forms.DateField):
    """ISO dates only, which is what a browser's date picker sends: 03/04 is never guessed at."""

    input_formats = ["%Y-%m-%d"]
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    default_error_messages = {"invalid": _("Give the date as year-month-day, such as 2027-03-31.")}
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2200, 1, 1))]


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


class CloseAlertForm(forms.Form):
    outcome = forms.ChoiceField(
        label=_("What did you find?"),
        choices=Outcome.choices,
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


class PlaceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Place) -> str:
        return f"{obj.room.unit}: {obj}"


class SensorForm(forms.Form):
    place = PlaceField(queryset=None, label=_("What does it look at?"), empty_label=_("Choose a chair or a bed"))
    name = forms.CharField(label=_("Name"), help_text=_("Its label or serial number."), max_length=100)

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        place = self.fields["place"]
        assert isinstance(place, PlaceField)
        place.queryset = places_managed_by(user)

    def clean(self) -> None:
        # The page that shows the token answers a POST, so reloading it sends the form again.
        place, name = self.cleaned_data.get("place"), self.cleaned_data.get("name")
        if place and Placement.objects.current().filter(place=place, sensor__name=name).exists():
            self.add_error("name", _("This sensor is already registered here. For a new token, retire it first."))
