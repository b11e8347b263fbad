"""Notes on a resident's timeline. Callers get the resident from `residents.queries`, which knows who is asking."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.dated import since_or_now
from healthcare.home.queries import among
from healthcare.residents.models import Stay
from healthcare.residents.services import lock
from healthcare.timeline.models import Note, NoteKind

ONE_TAP_LASTS = timedelta(seconds=10)

_Row = TypeVar("_Row", bound=Model)


def first_tap(alike: QuerySet[_Row], at: datetime) -> _Row | None:
    """A gloved finger taps twice. This is the row that the first tap saved, if `at` is the second."""
    return alike.filter(at__range=(at - ONE_TAP_LASTS, at)).first()


def notes_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Note]:
    """By when they happened, oldest first, up to but not including `end`."""
    notes = Note.objects.filter(resident__in=among(resident_ids), at__gte=start, at__lt=end)
    return notes.select_related("by").order_by("at", "pk")


def latest_notes(resident_id: int) -> QuerySet[Note]:
    return Note.objects.filter(resident=resident_id).select_related("by").order_by("-at", "-pk")


@transaction.atomic
def add_note(resident_id: int, kind: NoteKind, *, by: User, at: datetime | None = None, text: str = "") -> Note:
    """Without `at`, it happened just now."""
    lock(resident_id)
    at = since_or_now(at)
    if twin := first_tap(Note.objects.filter(resident=resident_id, kind=kind, text=text, by=by), at):
        return twin
    audit.record(by, Action.CHANGED_CARE, resident_id)
    return _save(Note(resident_id=resident_id, kind=kind, text=text, by=by, at=at))


@transaction.atomic
def correct_note(note: Note, kind: NoteKind, *, by: User, at: datetime | None, text: str) -> Note:
    """Without `at`, it keeps its time."""
    note.kind, note.text, note.at = kind, text, since_or_now(at or note.at)
    audit.record(by, Action.CORRECTED_NOTE, note.resident_id)
    return _save(note)


@transaction.atomic
def remove_note(note: Note, *, by: User) -> None:
    note.delete()
    audit.record(by, Action.REMOVED_NOTE, note.resident_id)


@transaction.atomic
def put_back_note(note: Note, *, by: User) -> None:
    """One that was removed, as it was: with its id, its writer and its times."""
    lock(note.resident_id)
    if not Note.objects.filter(pk=note.pk).exists():
        note.save(force_insert=True)
        audit.record(by, Action.CHANGED_CARE, note.resident_id)


def _save(note: Note) -> Note:
    if not Stay.objects.filter(resident=note.resident_id, starts_at__lte=note.at).exists():
        raise ValidationError({"at": _("That is before they were admitted. Check the date.")})
    note.written_at = timezone.now()
    note.full_clean(exclude=["resident", "by"], validate_constraints=False)
    note.save()
    return note
