from datetime import timedelta

from django.utils import timezone

from healthcare.alerts import bar
from healthcare.alerts.models import Outcome
from healthcare.alerts.services import close
from healthcare.care import checks, findings, tasks
from healthcare.care.models import Answer
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note, remove_note
from healthcare.workflows.striking import not_the_resident
from tests.healthcare.calling import distressed
from tests.healthcare.care.piloting import finds, round_ends, starts_a_pilot


def words_on(person):
    tasks.sweep()
    return len(bar.said_about(person.pk, timezone.now(), timezone.now()))


def test_a_miss_in_view_lowers_the_bar_once_and_for_as_long_as_its_record_stands(ward, ada):
    by = ward.caregiver.user
    ada.has_shown("neutral", minutes=10)
    note = add_note(ada.pk, NoteKind.PAIN, by=by)
    assert words_on(ada) == 1
    remove_note(note, by=by)
    assert words_on(ada) == 0

    finds(ward, ada)
    ward.wait(minutes=1)
    findings.remove(finds(ward, ada), by=by)
    assert words_on(ada) == 1
    not_the_resident(ada.resident, timezone.now() - timedelta(minutes=10), timezone.now(), by=by)
    assert words_on(ada) == 0


def test_a_spot_check_does_not_nor_does_distress_that_was_caught_or_out_of_view(ward, ada):
    starts_a_pilot(ward)
    [check] = round_ends(ward, ada)
    finds(ward, ada)
    ada.has_shown("neutral", minutes=10)
    checks.answer(check, Answer.DISTRESSED, by=ward.caregiver.user)
    close(distressed(ada), Outcome.PAIN, by=ward.caregiver.user)
    ward.wait(minutes=1)
    assert (check.sight, finds(ward, ada).sight, words_on(ada)) == ("in_view", "in_view", 0)
