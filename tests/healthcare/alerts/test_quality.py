from datetime import timedelta

from healthcare.alerts.models import Outcome
from healthcare.alerts.services import answer, close, silence
from tests.healthcare.calling import distressed


def has_an_alert(ward, person, outcome, *, answered_after):
    person.has_shown("sad", minutes=10)
    ward.wait(minutes=answered_after)
    answer(person.open_alert(), by=ward.caregiver.user)
    ward.wait(minutes=5)
    close(person.open_alert(), outcome, by=ward.caregiver.user)
    ward.wait(hours=2)


def test_the_page_counts_alerts_outcomes_and_waits(ward, ada):
    bo = ward.admit("Bo Lind")
    has_an_alert(ward, ada, Outcome.PAIN, answered_after=2)
    has_an_alert(ward, ada, Outcome.NO_DISTRESS, answered_after=4)
    bo.has_shown("neutral", minutes=1)
    ward.wait(days=1)
    has_an_alert(ward, ada, Outcome.UNMET_NEED, answered_after=3)
    bo.has_shown("sad", minutes=5)
    ward.wait(minutes=25)

    page = ward.clinician.sees("alert-quality")
    assert "Garden 4 7.0 67% of 3 4 min" in page  # Four alerts on four days seen. The open one has waited longest.
    assert "Longest time to answer25 min" in page
    assert "Ada Berg 3 10.5 67% of 3 3 min" in page
    assert "Take the resting face again" not in page


def test_a_silence_answers_a_call_and_nothing_from_before_the_call_does(ward, ada):
    answer(distressed(ada, trial=True), by=ward.caregiver.user)
    ward.wait(hours=1)
    distressed(ada)
    ward.wait(minutes=7)
    silence(ada.pk, timedelta(hours=8), by=ward.caregiver.user)
    ward.wait(hours=6)
    assert "Longest time to answer7 min" in ward.clinician.sees("alert-quality")


def test_repeated_no_distress_suggests_a_new_resting_face(ward, ada):
    has_an_alert(ward, ada, Outcome.NO_DISTRESS, answered_after=1)
    has_an_alert(ward, ada, Outcome.NO_DISTRESS, answered_after=1)
    assert "Take the resting face again Staff have repeatedly" in ward.clinician.sees("alert-quality")
    assert "Their face at rest may have changed" in ward.caregiver.sees("resident", ada.pk)


def test_a_home_that_saw_nothing_does_not_look_like_one_without_alerts(ward, ada):
    assert "No face was read" in ward.clinician.sees("alert-quality")
    ada.has_shown("neutral", minutes=1)
    assert "No alerts in this time" in ward.clinician.sees("alert-quality")
