from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from healthcare.workflows.importing.dates import Order
from healthcare.workflows.importing.table import SheetRow


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}))
    order = forms.ChoiceField(
        label=_("What does 03/04/2026 mean in this file?"),
        choices=[
            ("", _("Not sure: stop at such dates")),
            (Order.DAY_FIRST, _("3 April")),
            (Order.MONTH_FIRST, _("4 March")),
        ],
        required=False,
    )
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


class ConfirmForm(forms.Form):
    """The rows travel with the preview, so that the server keeps nothing of a file that is never imported."""

    rows = forms.CharField(widget=forms.HiddenInput)
    order = forms.ChoiceField(choices=[(each, each) for each in Order], required=False, widget=forms.HiddenInput)

    @classmethod
    def of(cls, rows: list[SheetRow], order: str) -> "ConfirmForm":
        return cls(initial={"rows": signing.dumps(rows, salt=__name__, compress=True), "order": order})

    def clean_rows(self) -> list[SheetRow]:
        try:
            return [SheetRow(*row) for row in signing.loads(self.cleaned_data["rows"], salt=__name__)]
        except signing.BadSignature as error:
            raise ValidationError(_("The preview was damaged. Choose the file again.")) from error
