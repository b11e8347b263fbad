from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from tests.healthcare.web.roles import CARE

ROUTES = {
    "note-add": ("resident", CARE),
    "note": ("note", CARE),
    "note-put-back": ("resident", CARE),
}


def subjects(ward, ada):
    note = add_note(ada.pk, NoteKind.VISIT, by=ward.caregiver.user, text="Her daughter came.")
    return {"note": [ada.pk, note.pk]}
