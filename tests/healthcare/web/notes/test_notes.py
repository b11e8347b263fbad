import pytest

from healthcare.accounts.models import Role
from healthcare.audit.models import Action, Entry
from healthcare.timeline.models import Note
from healthcare.workflows.services import erase, withdraw_consent
from tests.healthcare.story import local, text_of


def noted():
    return [(note.kind, f"{note.at:%H:%M}", note.text) for note in Note.objects.order_by("at")]


def test_a_tap_saves_a_note_once_however_often_the_finger_lands(ward, ada):
    for _ in range(2):
        page = ward.caregiver.post("note-add", ada.pk, kind="meal", next="/ward/")
        ward.wait(seconds=1)
    assert "Noted for Room 1: Meal, Tue 12 Jan, 10:00. Correct it" in text_of(page)
    ward.caregiver.post("note-add", ada.pk, kind="pain")
    assert noted() == [("meal", "09:00", ""), ("pain", "09:00", "")]


def test_a_note_can_be_backdated_and_its_words_stay_words(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="visit", at=local(hours=2), text="<b>Eva</b> came")
    assert noted() == [("visit", "07:00", "<b>Eva</b> came")]
    assert "Visit <b>Eva</b> came 12 Jan, 08:00 · Cara" in ward.clinician.sees("note-add", ada.pk)


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"at": "2027-01-12T10:30"}, "in the future"),
        ({"at": "2026-01-12T10:00"}, "before they were admitted"),
        ({"kind": "gossip"}, "Select a valid choice"),
        ({"text": "Her own words " * 40}, "at most 500 characters"),
    ],
)
def test_a_refused_note_says_why_and_keeps_what_was_typed(ward, ada, wrong, why):
    page = text_of(ward.caregiver.post("note-add", ada.pk, **{"kind": "meal", "text": "Her own words"} | wrong))
    assert (why in page, "Her own words" in page, noted()) == (True, True, [])


def test_a_line_break_counts_once_as_it_does_in_the_browser(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="meal", text="a\r\n" * 249 + "aa")
    assert len(Note.objects.get().text) == 500


def test_a_note_tapped_by_mistake_is_corrected_and_keeps_its_time(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="pain")
    ward.wait(minutes=5)
    ward.caregiver.post("note", ada.pk, Note.objects.get().pk, kind="meal", text="Ate well")
    assert noted() == [("meal", "09:00", "Ate well")]
    ward.caregiver.post("note", ada.pk, Note.objects.get().pk, remove="")
    assert noted() == []
    assert Entry.objects.filter(action__in=[Action.CORRECTED_NOTE, Action.REMOVED_NOTE]).count() == 2


def test_only_its_writer_rewords_a_note_and_a_clinician_may_remove_it(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="pain")
    note, colleague = Note.objects.get(), ward.hire("Colm", Role.CAREGIVER)
    ward.clinician.post("note", ada.pk, note.pk, kind="meal")
    assert colleague.post("note", ada.pk, note.pk, remove="").status_code == 403
    assert ward.caregiver.post("note", ward.admit("Bo").pk, note.pk, remove="").status_code == 404
    assert noted() == [("pain", "09:00", "")]
    ward.clinician.post("note", ada.pk, note.pk, remove="")
    assert noted() == []


def test_a_removed_note_is_put_back_as_it_was_but_only_by_whoever_removed_it_and_not_for_long(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="pain", text="Left hip\nwhen she turns")
    written = Note.objects.values().get()
    undo = ward.clinician.post("note", ada.pk, written["id"], remove="").context["form"].initial
    ward.caregiver.post("note-put-back", ada.pk, **undo)
    ward.clinician.post("note-put-back", ward.admit("Bo").pk, **undo)
    assert noted() == []
    for _ in range(2):
        ward.clinician.post("note-put-back", ada.pk, **undo)
    assert Note.objects.values().get() == written

    ward.caregiver.post("note", ada.pk, written["id"], remove="")
    ward.wait(minutes=61)
    assert "can no longer be put back" in text_of(ward.clinician.post("note-put-back", ada.pk, **undo))


def test_notes_outlast_a_withdrawal_but_not_an_erasure(ward, ada):
    ward.caregiver.post("note-add", ada.pk, kind="medication")
    withdraw_consent(ada.resident, by=ward.administrator.user)
    assert len(noted()) == 1
    erase(ada.resident, by=ward.administrator.user)
    assert noted() == []
