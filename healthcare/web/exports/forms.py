from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from healthcare.exports.models import Format
from healthcare.exports.orders import FILE_TYPES, Order
from healthcare.exports.selection import Selection
from healthcare.exports.tables import DAYS, TABLES
from healthcare.home.formats import format_date
from healthcare.timeline.models import Note
from healthcare.timeline.trends import DAYS_EACH_SIDE, USUAL_DAYS_EACH_SIDE
from healthcare.web.fields import DayField, ObjectField, offer


def _rows_field(file_format: Format, label: Any) -> forms.ChoiceField:
    choices = [(table.name, table.title) for table in FILE_TYPES[file_format].tables]
    return forms.ChoiceField(label=label, choices=choices, required=False)


class ExportForm(forms.Form):
    """One range of days, and a button for each format. `order` is set once it is valid."""

    first = DayField(label=_("First day"))
    last = DayField(label=_("Last day"))
    format = forms.ChoiceField(choices=Format)
    compare_at = DayField(label=_("Compare before and after this day"), required=False)
    note = ObjectField(label=_("Or before and after this note"), required=False)
    compare_days = forms.TypedChoiceField(
        label=_("Days on each side"),
        choices=[(days, days) for days in DAYS_EACH_SIDE],
        coerce=int,
        initial=USUAL_DAYS_EACH_SIDE,
        required=False,
    )
    rows = _rows_field(Format.CSV, _("Table"))
    xlsx_rows = _rows_field(Format.XLSX, _("Finest detail"))
    fhir_rows = _rows_field(Format.FHIR, _("Finest detail"))

    order: Order

    def __init__(
        self, data: Any, *, select: Callable[[date, date], Selection], notes: Sequence[Note] = (), **options: Any
    ) -> None:
        super().__init__(data, **options)
        self._select, self.has_notes = select, bool(notes)
        offer(self, "note", {note.pk: note for note in notes}, _in_a_line, _("None"))

    def clean(self) -> None:
        if self.errors:
            return
        answers = self.cleaned_data
        if answers["last"] < answers["first"]:
            raise ValidationError({"last": _("It is before the first day.")})
        chosen = {Format.CSV: "rows", Format.XLSX: "xlsx_rows", Format.FHIR: "fhir_rows"}.get(answers["format"], "")
        table = TABLES.get(answers.get(chosen, ""), DAYS)
        compare_at = self._day_to_compare() if answers["format"] == Format.PDF else None
        selection = self._select(answers["first"], answers["last"])
        each_side = answers["compare_days"] or USUAL_DAYS_EACH_SIDE
        self.order = Order(selection, answers["format"], table, compare_at, each_side)
        self.order.check()

    def _day_to_compare(self) -> date | None:
        day, note = self.cleaned_data["compare_at"], self.cleaned_data["note"]
        if day and note:
            raise ValidationError({"note": _("Choose a day or a note, not both.")})
        return timezone.localdate(note.at) if note else day


def _in_a_line(note: Note) -> str:
    when = format_date(timezone.localtime(note.at), "j M Y")
    text = " / ".join(note.text.splitlines())
    return Truncator(f"{when}, {note.get_kind_display()}: {text}".removesuffix(": ")).chars(70)
