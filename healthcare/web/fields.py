from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from datetime import timezone as fixed_offset
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.utils import flatatt
from django.template.loader import render_to_string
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


class _Typed(str):
    fold: int | None = None
    """Which of the two, if that time came twice and the user has said."""


def _both_meanings(local: str | datetime | None) -> list[datetime]:
    """Of a time in the hour that is repeated when the clocks go back. Empty for any other."""
    try:
        naive = local if isinstance(local, datetime) else datetime.fromisoformat(local or "")
    except ValueError:
        return []
    zone = timezone.get_current_timezone()
    first, second = (naive.replace(tzinfo=zone, fold=fold).utcoffset() or timedelta() for fold in (0, 1))
    is_repeated = naive.tzinfo is None and first > second
    return [naive.replace(tzinfo=fixed_offset(offset)) for offset in (first, second)] if is_repeated else []


class MomentInput(forms.DateTimeInput):
    """For a time that came twice, it also asks which is meant."""

    def __init__(self) -> None:
        super().__init__({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def value_from_datadict(self, data: Any, files: Any, name: str) -> _Typed:
        typed = _Typed(data.get(name) or "")
        typed.fold = {"0": 0, "1": 1}.get(data.get(f"{name}_fold"))
        return typed

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        field = super().render(name, value, attrs, renderer)
        if not _both_meanings(value):
            return field
        return field + render_to_string("parts/which_hour.html", {"name": name, "fold": getattr(value, "fold", None)})


class MomentField(forms.DateTimeField):
    """Local time, in ISO form for the same reason."""

    input_formats = ["%Y-%m-%dT%H:%M"]
    widget = MomentInput
    default_error_messages = {
        "invalid": _("Give both the date and the time."),
        "out_of_range": _("Check the year."),
        "repeated": _("The clocks went back, so that time came twice. Choose which you mean."),
        "skipped": _("The clocks went forward, so there was no such time. Choose one before or after."),
    }

    def to_python(self, value: Any) -> datetime | None:
        if meanings := _both_meanings(value):
            if (fold := getattr(value, "fold", None)) is None:
                raise ValidationError(self.error_messages["repeated"])
            return meanings[int(fold)]
        try:
            return super().to_python(value)
        except ValidationError as error:
            if error.code == "ambiguous_timezone":
                raise ValidationError(self.error_messages["skipped"]) from error
            raise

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
