from datetime import UTC, datetime, timedelta

import plotly.graph_objects as go
import pytest
from django.utils import timezone

from healthcare.alerts import changes
from healthcare.alerts.rules import Sensitivity
from healthcare.residents.resting import store_resting_face
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from tests.healthcare.story import text_of
from tests.healthcare.timeline.days import has_lived


def from_then_on(days_ago, before, after):
    return lambda ago, hour: (before if ago > days_ago else after) + ago % 3 / 90


def test_a_clinician_compares_around_a_note(ward, ada):
    has_lived(ada, range(1, 30), from_then_on(15, 0.3, 0.1))
    late_at_night = datetime(2026, 12, 27, 23, 30, tzinfo=UTC)
    add_note(ada.pk, NoteKind.MEDICATION, by=ward.caregiver.user, at=late_at_night, text="Paracetamol started")
    assert 'href="?on=2026-12-28&amp;days=14"' in ward.clinician.get("before-and-after", ada.pk).text

    page = ward.clinician.get("before-and-after", ada.pk, on="2026-12-28")
    assert "Looked distressed less after 28 Dec, 00:30 · Medication change: Paracetamol started" in text_of(page)
    assert "31% of the time read on 14 days before 28 Dec 2026, and 11% on 14 days after" in text_of(page)
    assert "Mien cannot tell calm from drowsy" in text_of(page)
    assert go.Figure(page.context["compared"].chart.figure).data


def test_being_seen_much_less_after_a_change_is_pointed_out(ward, ada):
    has_lived(ada, range(15, 30), 0.3)
    has_lived(ada, range(1, 15), 0.1, hours=range(9, 14))
    assert "They may be sleeping more" in ward.clinician.sees("before-and-after", ada.pk, on="2026-12-28")


def test_a_comparison_across_a_new_resting_face_is_declined_and_gives_no_figure(ward, ada):
    has_lived(ada, range(1, 30), from_then_on(15, 0.3, 0.1))
    store_resting_face(ada.resident, b"again", taken_at=timezone.now() - timedelta(days=3))
    page = ward.clinician.sees("before-and-after", ada.pk, on="2026-12-28")
    assert ("The resting face was taken again on 9 Jan 2027" in page, "Difference" in page) == (True, False)
    assert "less after" in ward.clinician.sees("before-and-after", ada.pk, on="2026-12-28", days=7)


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"on": "soon"}, "Give the date as year-month-day"),
        ({"on": "2027-01-01", "days": 9999}, "Select a valid choice"),
        ({"on": "1900-01-01"}, "There is too little data"),
        ({"on": "2200-01-01"}, "There is too little data"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(ward, ada, query, says):
    assert says in ward.clinician.sees("before-and-after", ada.pk, **query)


def test_the_unit_puts_whoever_is_changing_most_first_and_never_calls_the_unseen_usual(ward, ada):
    has_lived(ada, range(1, 36), from_then_on(7, 0.2, 0.2))
    for name, before, after in [("Bo", 0.1, 0.15), ("Cy", 0.3, 0.1), ("Di", 0.1, 0.2)]:
        has_lived(person := ward.admit(name), range(1, 36), from_then_on(7, before, after))
    changes.recount(person.pk)
    has_lived(ward.admit("Ed"), range(6, 36), 0.1)
    has_lived(flo := ward.admit("Flo"), range(1, 36), from_then_on(7, 0.3, 0.1))
    store_resting_face(flo.resident, b"again", taken_at=timezone.now() - timedelta(days=7))

    overview = ward.clinician.get("trends").context["overview"]
    groups = (overview.changing, overview.unknown, overview.steady)
    assert [[(line.stay.resident.name, line.badge.word) for line in group] for group in groups] == [
        [("Di", "Slow change"), ("Cy", "Less distress than usual"), ("Bo", "More distress than usual")],
        [("Ed", "Seen too little"), ("Flo", "No usual range yet")],
        [("Ada Berg", "As usual")],
    ]


def test_the_unit_and_the_residents_own_week_give_the_same_usual_range(ward, ada):
    has_lived(ada, range(1, 50), lambda ago, hour: ago / 90)
    [line] = ward.clinician.get("trends").context["overview"].changing
    assert f"usual day is {line.shares['usual']}" in ward.clinician.sees("resident", ada.pk, view="week")


def test_days_still_to_come_are_declined_without_an_empty_chart(ward, ada):
    page = ward.clinician.get("before-and-after", ada.pk, on="2030-01-01")
    assert ("Mien cannot compare these days" in page.text, "data-figure" in page.text) == (True, False)


@pytest.mark.parametrize(
    ("days_ago", "badge"),
    [(range(14), "Usual range too new to compare"), (range(1, 18), "As usual"), (range(9, 40), "Seen too little")],
)
def test_the_unit_gives_the_usual_range_whenever_the_residents_page_states_one(ward, ada, days_ago, badge):
    has_lived(ada, days_ago, from_then_on(0, 0.1, 0.1), hours=range(5))
    overview = ward.clinician.get("trends").context["overview"]
    [line] = overview.unknown + overview.steady
    assert line.badge.word == badge
    assert "usual day is 10% to 12%" in ward.clinician.sees("resident", ada.pk, view="month")
    assert line.shares["usual"] == "10% to 12%"


def test_clinicians_see_who_changed_a_sensitivity_and_the_log_does_not_say_to_what(ward, ada):
    for chosen in ("high", "high", "home"):
        ward.clinician.post("sensitivity", ada.pk, sensitivity=chosen)
        ward.wait(minutes=1)
    high = Sensitivity.HIGH.label
    history = f"12 Jan 2027, 10:02 · Clive Same as the home 12 Jan 2027, 10:00 · Clive {high} Reading this face"
    assert history in ward.clinician.sees("resident", ada.pk)
    assert "Changes of sensitivity" not in ward.caregiver.sees("resident", ada.pk)
    log = ward.administrator.sees("audit", resident=ada.pk)
    assert (log.count("Changed the resident's sensitivity"), str(high) in log) == (2, False)
