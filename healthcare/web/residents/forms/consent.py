from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from healthcare.residents.rules import Weekly
from healthcare.web.fields import ClockField, DayField, in_the_future, since_field


def _in_half_a_year() -> date:
    return timezone.localdate() + timedelta(days=182)


class ReviewForm(forms.Form):
    review_on = DayField(label=_("Next review"), initial=_in_half_a_year, validators=[in_the_future])


class ConsentForm(ReviewForm):
    scope = forms.ChoiceField(
        label=_("What was agreed?"),
        choices=[
            ("own", _("Mien may read this resident's face")),
            ("room", _("Only that a room-mate may have a sensor")),
        ],
        widget=forms.RadioSelect,
    )
    giver = forms.ChoiceField(
        label=_("Who agreed?"),
        choices=[("resident", _("The resident")), ("proxy", _("Someone on their behalf"))],
        widget=forms.RadioSelect,
    )
    proxy_name = forms.CharField(label=_("That person's name"), max_length=150, required=False)
    proxy_authority = forms.CharField(
        label=_("Their authority"),
        help_text=_("Such as a power of attorney for health and welfare, or a court's order."),
        max_length=200,
        required=False,
    )
    since = since_field(_("When was it given?"))

    field_order = ["scope", "giver", "proxy_name", "proxy_authority", "since"]

    def clean(self) -> None:
        for name in ("proxy_name", "proxy_authority"):
            if self.cleaned_data.get("giver") == "proxy" and self.cleaned_data.get(name) == "":
                self.add_error(name, _("This is needed when someone agrees on the resident's behalf."))

    def details(self) -> dict[str, Any]:
        """For `record_consent`."""
        data = self.cleaned_data
        names = ["review_on", "since", *(["proxy_name", "proxy_authority"] if data["giver"] == "proxy" else [])]
        return {name: data[name] for name in names} | {"for_room_mates_only": data["scope"] == "room"}


class QuietHoursForm(forms.Form):
    from_time = ClockField(label=_("From"))
    to_time = ClockField(label=_("To"), help_text=_("An earlier time means the next day; the same, 24 hours."))
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Starting on"),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        initial=list(WEEKDAYS),
        widget=forms.CheckboxSelectMultiple,
    )

    def weekly(self) -> Weekly:
        return Weekly(**self.cleaned_data)
