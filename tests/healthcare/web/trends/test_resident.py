from datetime import UTC, datetime, timedelta

import plotly.graph_objects as go
import pytest
from django.utils import timezone

from devices.wire import Sight
from healthcare.residents.resting import store_resting_face
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from healthcare.timeline.services import record
from tests.healthcare.story import local, reading_of, text_of
from tests.healthcare.timeline.days import has_lived

VIEWS = ["day", "week", "month", "year"]


def totals(traces):
    return {trace["name"]: pytest.approx(sum(filter(None, trace.get("y", []))), abs=0.02) for trace in traces}


def charts_on(page):
    return {chart.id: chart for chart in page.context["charts"]}


def evenings(days_ago, hour):
    return 0.4 if 16 <= hour < 19 else 0.1


@pytest.fixture
def a_hard_quarter_hour(ward, ada):
    ada.has_shown("neutral", minutes=3)
    ada.shows(Sight.SEVERAL_PEOPLE, minutes=1)
    ada.has_shown("sad", minutes=6)
    ward.wait(minutes=5)


def test_chart_sentence_and_table_tell_the_same_story(ward, ada, a_hard_quarter_hour):
    page = ward.clinician.get("resident", ada.pk)
    assert totals(charts_on(page)["mix"].traces) == {"Other distress": 6, "Looked neutral": 3}
    assert [trace["name"] for trace in page.context["frame"].marks] == ["Alert"]
    assert [(trace["name"], trace["y"][-1]) for trace in page.context["frame"].coverage] == [
        ("Face read", 60),
        ("Someone else there", 6.67),
        ("Not monitored", 33.33),
    ]
    assert "Mien read the face for 9 min, 1% of the time. It looked distressed for 6 min of that." in text_of(page)
    assert ("10:00", "", ["9 min (60%)", "67%", "33%"]) in charts_on(page)["mix"].table.rows


@pytest.mark.parametrize("view", ["day", "year"])
def test_a_caregiver_gets_the_day_in_minutes_with_no_share_and_no_plotly(ward, ada, a_hard_quarter_hour, view):
    page = ward.caregiver.get("resident", ada.pk, view=view)
    assert "Mien read the face for 9 min out of 10 h 15 min. It looked distressed for 6 min of that." in text_of(page)
    assert ("%" in text_of(page), "plotly" in page.text) == (False, False)
    assert page.context["day_strip"].paths["distress"] == "M40 90h1v-36h-1z"


@pytest.mark.parametrize("view", VIEWS)
def test_plotly_accepts_every_figure(ward, ada, view):
    has_lived(ada, range(40), evenings)
    add_note(ada.pk, NoteKind.MEDICATION, by=ward.caregiver.user)
    store_resting_face(ada.resident, b"again", taken_at=timezone.now())
    page = ward.clinician.get("resident", ada.pk, view=view)
    figures = [page.context["frame"].figure, *(chart.figure for chart in page.context["charts"])]
    assert len(figures) == (3 if view == "day" else 4)
    assert all(go.Figure(figure["data"], figure["layout"]).data for figure in figures)


def test_the_heat_map_shows_the_evenings_and_leaves_what_was_not_seen_blank(ward, ada):
    has_lived(ada, range(1, 7), evenings)
    page = ward.clinician.get("resident", ada.pk, view="week")
    [heat] = charts_on(page)["hours"].traces
    assert [heat["z"][hour] for hour in (3, 9, 17)] == [[None] * 7, [10] * 6 + [None], [40] * 6 + [None]]
    assert "most from 16:00 to 19:00: 40% of the time read, against 10% at other hours" in text_of(page)


def test_a_day_is_set_against_what_is_usual_at_each_hour(ward, ada):
    has_lived(ada, range(2, 30), evenings)
    has_lived(ada, [1], 0.4)
    rows = charts_on(ward.clinician.get("resident", ada.pk, day="2027-01-11"))["share"].table.rows
    assert [cells[:2] for label, _, cells in rows if label in ("09:00", "17:00")] == [
        ["40%", "10% to 10%"],
        ["40%", "40% to 40%"],
    ]


def test_the_line_breaks_at_a_gap_and_a_day_that_was_hardly_seen_stands_apart(ward, ada):
    has_lived(ada, [5, 4, 1], 0.1)
    has_lived(ada, [2], 1, hours=[9])
    firm, thin = charts_on(ward.clinician.get("resident", ada.pk, view="week"))["share"].traces
    assert (firm["y"], thin["name"], thin["y"]) == ([10, 10, None, 10, None], "From under an hour", [100])


def test_each_gap_has_its_cause_and_time_that_has_not_come_has_none(ward, ada):
    ward.caregiver.post("pause", ada.pk)
    ward.wait(minutes=40)
    ada.shows(Sight.NOBODY, minutes=2)
    coverage = {trace["name"]: trace for trace in ward.clinician.get("resident", ada.pk).context["frame"].coverage}
    paused = coverage["Paused or quiet hours"]
    assert (paused["x"], paused["y"], coverage["Not in view"]["x"]) == ([40, 41], [100, 100], [42])
    assert coverage["Not monitored"]["x"] == [*range(40), 42]


def test_a_week_in_hospital_is_drawn_as_that(ward, ada):
    ward.caregiver.post("away", ada.pk, expected_back_at=local(days=-20))
    ward.wait(days=8)
    [away] = ward.clinician.get("resident", ada.pk, view="week").context["frame"].coverage
    assert (away["name"], away["y"]) == ("Away", [100] * 7)
    assert "00:00\N{EN DASH}24:00 Away" in ward.caregiver.sees("resident", ada.pk, day="2027-01-15")


def test_changes_of_model_and_resting_face_are_marked_and_named(ward, ada):
    has_lived(ada, range(4, 7), 0.1)
    has_lived(ada, range(1, 4), 0.1, model="m-2")
    store_resting_face(ada.resident, b"again", taken_at=timezone.now() - timedelta(days=1))
    page = ward.clinician.get("resident", ada.pk, view="week")
    assert [line["x0"] for line in page.context["frame"].layout["shapes"]] == [3, 5]
    assert "The model changed to m-2 (9 Jan 2027). The resting face was taken again (11 Jan 2027)." in text_of(page)


def test_what_staff_wrote_stays_text_in_a_chart(ward, ada):
    ada.has_shown("neutral", minutes=1)
    add_note(ada.pk, NoteKind.VISIT, by=ward.caregiver.user, text='<a href="x">Jo</a> & </script>')
    page = ward.clinician.get("resident", ada.pk)
    [notes] = page.context["frame"].marks
    assert notes["text"] == ['Visit: &lt;a href="x"&gt;Jo&lt;/a&gt; &amp; &lt;/script&gt;']
    assert "Jo</a>" not in page.text


def test_provisional_readings_are_shown_but_never_as_an_expression(ward):
    bo = ward.admit("Bo", resting_face=False)
    bo.shows("sad", minutes=1)
    page = ward.clinician.get("resident", bo.pk)
    assert totals(charts_on(page)["mix"].traces) == {"Provisional": 1}
    assert "no distress" not in text_of(page)


@pytest.mark.parametrize("view", VIEWS)
def test_a_time_without_data_says_that_nothing_is_known(ward, ada, view):
    for staff in (ward.caregiver, ward.clinician):
        assert "Mien cannot say how this time went" in staff.sees("resident", ada.pk, view=view)


@pytest.mark.parametrize(("month", "day", "quarter_hours"), [(3, 29, 92), (10, 25, 100)])
def test_a_day_when_the_clocks_change_has_all_its_hours(ward, ada, month, day, quarter_hours):
    record(ada.pk, [(datetime(2026, month, day, hour, 30, tzinfo=UTC), reading_of("fear")) for hour in (0, 1)])
    page = ward.clinician.get("resident", ada.pk, day=f"2026-{month:02}-{day}")
    [fear] = charts_on(page)["mix"].traces
    assert (len(set(page.context["frame"].labels)), fear["name"], fear["x"][1] - fear["x"][0]) == (
        quarter_hours,
        "Other distress",
        4,
    )
    assert len(charts_on(page)["mix"].table.rows) == 2


@pytest.mark.parametrize(
    "query",
    [{"day": "yesterday"}, {"day": "2027-02-30"}, {"day": "0001-01-01"}, {"day": "9999-12-31"}, {"view": "life"}],
)
def test_a_bad_address_is_refused(ward, ada, query):
    assert ward.clinician.get("resident", ada.pk, **query).status_code == 400


def test_the_charts_and_alerts_that_are_kept_after_a_discharge_can_be_read(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain")
    ward.administrator.post("discharge", ada.pk)
    ward.wait(days=60)
    assert "Timeline" in ward.clinician.sees("stay-and-consent", ada.pk)
    page = ward.clinician.sees("resident", ada.pk)
    assert all(words in page for words in ("Discharged", "12 January 2027", "distressed for 5 min", "Pain"))
    assert "Take the resting face" not in page


def test_day_week_month_and_unit_give_one_usual_range_which_a_recent_rise_has_not_stretched(ward, ada):
    has_lived(ada, range(20, 70), lambda ago, hour: 0.1 * (ago % 2))
    has_lived(ada, range(20), 0.3)
    for view in ("day", "week", "month"):
        page = ward.clinician.sees("resident", ada.pk, view=view)
        assert "usual day is 0% to 10%, going by 16 Nov 2026 to 13 Dec 2026" in page
        assert ("only part of a day" in page) == (view == "day")
    [line] = ward.clinician.get("trends").context["overview"].changing
    assert line.shares == {"recent": "30%", "usual": "0% to 10%"}


@pytest.mark.parametrize(("view", "day"), [("day", "2027-01-06"), ("week", "2027-01-12")])
def test_a_model_that_changed_just_before_the_first_period_is_marked(ward, ada, view, day):
    has_lived(ada, [9], 0.1)
    has_lived(ada, range(1, 7), 0.1, model="m-2")
    assert "The model changed to m-2" in ward.clinician.sees("resident", ada.pk, view=view, day=day)
    assert "The model changed" not in ward.clinician.sees("resident", ada.pk, day="2027-01-07")


def test_a_model_that_changed_early_on_the_first_day_is_not_taken_for_the_old_one(ward, ada):
    has_lived(ada, [7, 6], 0.1, hours=[8])
    has_lived(ada, range(1, 7), 0.1, model="m-2")
    marks = ward.clinician.get("resident", ada.pk, view="week").context["history"].changes_of_method
    assert [mark.words for mark in marks] == ["The model changed to m-2"]
