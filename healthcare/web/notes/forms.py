from datetime import timedelta
from typing import Any, Self

from django import forms
from django.core import serializers, signing
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.home.dated import in_words
from healthcare.timeline.models import Note, NoteKind
from healthcare.web.fields import since_field

UNDO_LASTS = timedelta(hours=1)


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


class PutBackForm(forms.Form):
    """It carries the removed note, signed, so that the server keeps nothing of it."""

    note = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Any, *, user: User, resident_id: int) -> None:
        super().__init__(data)
        self._signer = signing.TimestampSigner(salt=f"note of {resident_id}, removed by {user.pk}")

    @classmethod
    def of(cls, note: Note, *, user: User) -> Self:
        form = cls(None, user=user, resident_id=note.resident_id)
        form.initial["note"] = form._signer.sign_object(serializers.serialize("json", [note]))
        return form

    def clean_note(self) -> Any:
        try:
            written = self._signer.unsign_object(self.cleaned_data["note"], max_age=UNDO_LASTS)
        except signing.BadSignature as error:
            raise ValidationError(_("The note can no longer be put back. Write it again.")) from error
        [note] = serializers.deserialize("json", written)
        return note.object
