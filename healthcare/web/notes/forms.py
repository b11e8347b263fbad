from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.home.dated import in_words
from healthcare.timeline.models import Note, NoteKind
from healthcare.web.fields import since_field


class LinesField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character towards the limit, and sends two."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class NoteForm(forms.Form):
    kind = forms.TypedChoiceField(
        label=_("What happened?"),
        choices=NoteKind.choices,
        coerce=NoteKind,
        widget=forms.RadioSelect,
        error_messages={"required": _("Tap one of these.")},
    )
    at = since_field(_("When?"))
    text = LinesField(
        label=_("A few words (optional)"), max_length=500, required=False, widget=forms.Textarea({"rows": 3})
    )


class CorrectionForm(NoteForm):
    def __init__(self, data: Any, note: Note) -> None:
        super().__init__(data, initial={"kind": note.kind, "text": note.text})
        self.fields["at"].help_text = _("To keep %(time)s, leave this empty.") % {"time": in_words(note.at)}
