import csv
from datetime import timedelta

import pypdfium2
from django.utils import timezone

from healthcare.alerts.models import Outcome
from healthcare.alerts.services import answer, close, silence
from healthcare.audit.models import Action, Entry
from healthcare.care.models import Answer, SpotCheck
from tests.healthcare.calling import distressed
from tests.healthcare.care.piloting import finds, starts_a_pilot


def has_an_alert(ward, person, outcome, *, answered_after):
    person.has_shown("sad", minutes=10)
    ward.wait(minutes=answered_after)
    answer(person.open_alert(), by=ward.caregiver.user)
    ward.wait(minutes=5)
    close(person.open_alert(), outcome, by=ward.caregiver.user)
    ward.wait(hours=2)


def test_without_a_pilot_it_counts_alerts_and_says_what_it_cannot_know(ward, ada):
    assert "No face was read" in ward.clinician.sees("pilot-report")
    ada.has_shown("neutral", minutes=1)
    assert "No alerts in this time" in ward.clinician.sees("pilot-report")

    bo = ward.admit("Bo Lind")
    has_an_alert(ward, ada, Outcome.PAIN, answered_after=2)
    has_an_alert(ward, ada, Outcome.NO_DISTRESS, answered_after=4)
    ward.wait(days=1)
    has_an_alert(ward, ada, Outcome.UNMET_NEED, answered_after=3)
    distressed(bo)
    ward.wait(minutes=25)

    page = ward.clinician.sees("pilot-report", span="nonsense")
    assert "cannot say how much distress Mien missed" in page
    assert "Ada Berg 2 100% 34% to 100% 0% 0% to 66% 0% 0% to 66% 3 3.5 0.05 to 19.5 3 min too few to tell" in page
    assert "Longest time to answer 25 min" in page
    assert "Take the resting face again" not in page


def test_a_silence_answers_a_call_and_nothing_from_before_the_call_does(ward, ada):
    answer(distressed(ada, trial=True), by=ward.caregiver.user)
    ward.wait(hours=1)
    distressed(ada)
    ward.wait(minutes=7)
    silence(ada.pk, timedelta(hours=8), by=ward.caregiver.user)
    ward.wait(hours=6)
    assert "Longest time to answer 7 min" in ward.clinician.sees("pilot-report")


def test_repeated_no_distress_suggests_a_new_resting_face(ward, ada):
    for _ in range(2):
        close(distressed(ada), Outcome.NO_DISTRESS, by=ward.caregiver.user)
        ward.wait(hours=2)
    assert "Take the resting face again Staff have repeatedly" in ward.clinician.sees("pilot-report")


def test_a_pilot_gathers_evidence_that_the_page_the_pdf_and_the_table_agree_on(ward, ada):
    bo, pilot = ward.admit("Bo #[Lind]"), starts_a_pilot(ward)
    bo.has_shown("neutral", minutes=1)
    for _ in range(6):
        close(distressed(ada), Outcome.PAIN, by=ward.caregiver.user)
        ward.wait(hours=2)
    ada.has_shown("neutral", minutes=1)
    for _ in range(3):
        finds(ward, bo)
        ward.wait(minutes=70)
    assert "There is not enough evidence yet" in ward.clinician.sees("pilot-report")

    seen = {"asked_at": timezone.now(), "answered_at": timezone.now(), "answer": Answer.CALM, "sight": "in_view"}
    SpotCheck.objects.bulk_create(
        SpotCheck(pilot=pilot, resident=ada.resident, stands_for_hours=2, **seen) for _ in range(200)
    )
    assert "There is not enough evidence yet" in ward.clinician.sees("pilot-report")  # Nine episodes are too few.
    for _ in range(20):
        close(distressed(ada), Outcome.PAIN, by=ward.caregiver.user)
        ward.wait(minutes=75)

    page = ward.clinician.sees("pilot-report")
    pdf = pypdfium2.PdfDocument(ward.clinician.get("pilot-pdf").content)
    printed = " ".join(" ".join(each.get_textpage().get_text_range() for each in pdf).split())
    for text in (page, printed):
        assert "There is enough evidence: Mien caught about 90% of all distress here" in text
        assert "Mien works for 1 while they are in view, a sensor should be moved for 1" in text
        assert "Bo #[Lind]" in text
        assert "They could see the ward" in text
        assert "Cara" not in text

    table = ward.clinician.get("pilot-table").text
    rows = list(csv.DictReader(table.splitlines()))
    assert [sum(int(row[name]) for row in rows) for name in ("caught", "out_of_view", "checks")] == [26, 3, 200]
    assert not any(word in table for word in ("Ada", "Lind", "Garden", "2027"))
    assert Entry.objects.filter(action=Action.EXPORTED_PILOT, resident_id=bo.pk).count() == 2
