from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.utils import flatatt
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _


class DayField(forms.DateField):
    """ISO dates only, which is what a browser's date picker sends: 03/04 is never guessed at."""

    input_formats = ["%Y-%m-%d"]
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    default_error_messages = {"invalid": _("Give the date as year-month-day, such as 2027-03-31.")}
    default_validators = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2200, 1, 1))]


class MomentField(forms.DateTimeField):
    """Local time, in ISO form for the same reason."""

    input_formats = ["%Y-%m-%dT%H:%M"]
    widget = forms.DateTimeInput(format="%Y-%m-%dT%H:%M", attrs={"type": "datetime-local"})
    default_error_messages = {
        "invalid": _("Give both the date and the time."),
        "out_of_range": _("Check the year."),
    }

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not 1900 <= value.year < 2200:
            raise ValidationError(self.error_messages["out_of_range"])


def since_field(label: Any) -> MomentField:
    return MomentField(label=label, help_text=_("If it is just now, leave this empty."), required=False)


class ClockField(forms.TimeField):
    input_formats = ["%H:%M"]
    widget = forms.TimeInput(format="%H:%M", attrs={"type": "time"})


class LongSelect(forms.Select):
    """For hundreds of ungrouped options. Django renders two templates for each, which takes most of such a page."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        options = ((key, " selected" * (str(key) in chosen), label) for key, label in self.choices)
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(self.build_attrs(self.attrs, attrs)),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


class ObjectField(forms.ChoiceField):
    """A choice among things that the form was handed, so that nothing outside the user's units can be named."""

    things: Mapping[str, Any]

    def clean(self, value: Any) -> Any:
        return self.things.get(super().clean(value))


def offer(form: forms.BaseForm, name: str, things: Mapping[Any, Any], label: Callable[[Any], str], blank: Any) -> None:
    field = form.fields[name]
    assert isinstance(field, ObjectField)
    field.things = {str(key): thing for key, thing in things.items()}
    field.choices = [("", blank), *((key, label(thing)) for key, thing in things.items())]


def in_the_future(day: date) -> None:
    if day <= timezone.localdate():
        raise ValidationError(_("Choose a day in the future."))


def not_in_the_future(day: date) -> None:
    if day > timezone.localdate():
        raise ValidationError(_("That day is in the future."))
