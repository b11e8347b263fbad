from collections.abc import Iterator
from typing import Any, Self

from django import forms
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from healthcare.workflows.importing.columns import Meaning
from healthcare.workflows.importing.dates import Order
from healthcare.workflows.importing.lines import Line
from healthcare.workflows.importing.plan import Answers
from healthcare.workflows.importing.table import Table


def _order_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("What does 03/04/2026 mean in this file?"),
        choices=[
            ("", _("Not sure: stop at such dates")),
            (Order.DAY_FIRST, _("3 April")),
            (Order.MONTH_FIRST, _("4 March")),
        ],
        required=False,
    )


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}))
    order = _order_field()
    encoding = forms.ChoiceField(
        label=_("Encoding of a CSV file"),
        help_text=_("Change this only if Mien asks, or letters look wrong in the preview."),
        choices=[
            ("utf-8", "UTF-8"),
            ("cp1252", _("Windows, Western European")),
            ("cp1250", _("Windows, Central European")),
            ("utf-16", _("UTF-16 (Unicode text)")),
        ],
    )


class PreviewForm(forms.Form):
    """The table travels with the preview, so that the server keeps nothing of a file that is never imported."""

    table = forms.CharField(widget=forms.HiddenInput)
    shown = forms.CharField(widget=forms.HiddenInput)
    order = _order_field()
    deal_beds = forms.BooleanField(
        label=_("Give out the beds of shared rooms in the order of the rows"),
        help_text=_("Then check each bed below. A wrong one files a resident's face under their room-mate."),
        required=False,
    )
    stop_room_mates = forms.BooleanField(label=_("Admit them, although that stops this monitoring"), required=False)

    def __init__(self, table: Table, data: QueryDict | None = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.sheet = table
        for index, heading in enumerate(table.headings):
            examples = ", ".join(list(dict.fromkeys(table.cells_under(index)))[:3])
            self.fields[f"column_{index}"] = forms.ChoiceField(
                label=Truncator(heading).chars(60) or _("No heading"),
                help_text=Truncator(examples).chars(40) or _("Empty"),
                choices=Meaning.choices,
                widget=forms.Select if heading or examples else forms.HiddenInput,
            )

    @classmethod
    def showing(cls, table: Table, answers: Answers) -> Self:
        """Raises `ValidationError` if the table could not be sent back."""
        signed = signing.dumps(table, salt=__name__, compress=True)
        if len(signed) > 0.9 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise ValidationError(_("The file holds too much text. Remove the columns that Mien does not need."))
        columns = {f"column_{index}": meaning for index, meaning in enumerate(answers.meanings)}
        return cls(table, initial=vars(answers) | columns | {"table": signed, "shown": repr(answers)})

    @classmethod
    def sent(cls, data: QueryDict) -> Self | None:
        """None if it was damaged on its way."""
        try:
            headings, rows = signing.loads(data.get("table", ""), salt=__name__)
        except signing.BadSignature:
            return None
        form = cls(Table(headings, [Line(*row) for row in rows]), data)
        return form if form.is_valid() else None

    def columns(self) -> Iterator[forms.BoundField]:
        return (field for field in self if field.name.startswith("column_"))

    def answers(self) -> Answers:
        data = self.cleaned_data
        meanings = [Meaning(data[field.name]) for field in self.columns()]
        return Answers(meanings, data["order"], data["deal_beds"], data["stop_room_mates"])

    def was_previewed(self) -> bool:
        """False if an answer was changed since the rows were shown."""
        return bool(self.cleaned_data["shown"] == repr(self.answers()))
