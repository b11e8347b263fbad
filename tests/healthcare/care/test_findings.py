from datetime import timedelta

from django.utils import timezone

from devices.wire import Sight as Seen
from healthcare.accounts.models import Role
from healthcare.care import tasks
from healthcare.care.models import Finding
from healthcare.care.sight import Sight
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note, correct_note, remove_note
from healthcare.workflows.services import erase
from healthcare.workflows.striking import not_the_resident
from tests.healthcare.care.piloting import finds
from tests.healthcare.story import local, text_of


def test_distress_is_recorded_once_handed_over_and_can_be_removed(ward, ada):
    assert "I found distress" in ward.caregiver.sees("ward")
    for _ in range(2):
        page = text_of(ward.caregiver.post("found", stay=ada.pk, sign="fear"))
    assert "Distress is recorded for Room 1: Frightened, 10:00" in page
    finding = Finding.objects.get()
    assert "Distress that staff found Ada Berg: Frightened" in ward.clinician.sees("handover")
    assert "Distress that staff found Frightened" in ward.caregiver.sees("resident", ada.pk)

    assert ward.hire("Colin", Role.CAREGIVER).post("finding", ada.pk, finding.pk, remove="").status_code == 403
    ward.caregiver.post("finding", ada.pk, finding.pk, remove="")
    assert not Finding.objects.exists()


def test_a_slip_of_the_time_or_the_name_saves_nothing(ward, ada):
    def refusal(**form):
        return text_of(ward.caregiver.post("found", **{"stay": ada.pk, "sign": "pain"} | form))

    assert "in the future" in refusal(at=local(hours=-1))
    assert "more than a day ago" in refusal(at=local(days=2))
    assert "no longer in your units" in refusal(stay=ada.pk + 1)
    assert "Tap a name" in refusal(stay="")
    assert not Finding.objects.exists()


def test_it_is_judged_by_the_minutes_before_staff_came_in(ward, ada):
    ada.has_shown("neutral", minutes=10)
    for _ in range(4):
        ward.wait(minutes=2)
        ada.agent.sends(Seen.SEVERAL_PEOPLE)
    ward.wait(minutes=2)
    assert finds(ward, ada).sight == Sight.IN_VIEW
    ward.wait(hours=1)
    assert finds(ward, ada).sight == Sight.OUT_OF_VIEW
    assert finds(ward, ward.admit("Bo", consent=False)).sight == Sight.NOT_MONITORED


def test_a_pain_note_counts_for_as_long_as_it_says_pain(ward, ada):
    by = ward.caregiver.user

    def counted():
        tasks.sweep()
        return list(Finding.objects.values_list("at", "sight"))

    ada.has_shown("neutral", minutes=10)
    note = add_note(ada.pk, NoteKind.PAIN, by=by)
    assert counted() == counted() == [(note.at, Sight.IN_VIEW)]
    correct_note(note, NoteKind.PAIN, by=by, at=note.at - timedelta(minutes=9), text="")
    assert counted() == [(note.at, Sight.OUT_OF_VIEW)]
    correct_note(note, NoteKind.MEAL, by=by, at=None, text="")
    assert counted() == []
    correct_note(note, NoteKind.PAIN, by=by, at=None, text="")
    assert len(counted()) == 1
    remove_note(note, by=by)
    assert counted() == []


def test_a_face_that_was_struck_out_was_not_theirs_and_erasure_leaves_nothing(ward, ada):
    ada.has_shown("neutral", minutes=10)
    finds(ward, ada)
    not_the_resident(ada.resident, timezone.now() - timedelta(minutes=8), timezone.now(), by=ward.caregiver.user)
    assert Finding.objects.get().sight == Sight.OUT_OF_VIEW
    erase(ada.resident, by=ward.administrator.user)
    assert not Finding.objects.exists()
