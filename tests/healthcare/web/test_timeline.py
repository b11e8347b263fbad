from datetime import UTC, datetime

import plotly.graph_objects as go
import pytest

from devices.wire import Sight
from healthcare.timeline.services import record
from tests.healthcare.story import reading_of, text_of


def totals(traces):
    return {trace["name"]: pytest.approx(sum(trace["y"]), abs=0.02) for trace in traces}


def test_chart_sentence_and_table_tell_the_same_story(ward, ada):
    ada.has_shown("neutral", minutes=3)
    ada.shows(Sight.SEVERAL_PEOPLE, minutes=1)
    ada.has_shown("sad", minutes=6)
    ward.wait(minutes=5)
    page = ward.caregiver.get("resident", ada.pk)
    chart = page.context["day_chart"]
    assert totals(chart.seen).keys() == {"Sad", "Neutral", "Alert"}
    assert (totals(chart.seen)["Sad"], totals(chart.seen)["Neutral"]) == (6, 3)
    assert [(trace["name"], trace["y"][-1]) for trace in chart.coverage] == [
        ("Face read", 60),
        ("Someone else there", 6.67),
        ("Not monitored", 33.33),
    ]
    assert "Mien read the face for 9 min, 1% of the time. It looked distressed for 6 min of that." in text_of(page)
    assert "10:00 9 min (60%) 6 min" in text_of(page)


def test_plotly_accepts_both_figures(ward, ada):
    ada.has_shown("sad", minutes=5)
    context = ward.caregiver.get("resident", ada.pk).context
    assert all(go.Figure(context[name].figure).data for name in ("day_chart", "month_chart"))


def test_provisional_readings_are_shown_but_never_as_an_expression(ward):
    bo = ward.admit("Bo", resting_face=False)
    bo.shows("sad", minutes=1)
    page = ward.caregiver.get("resident", bo.pk)
    assert totals(page.context["day_chart"].seen) == {"Provisional": 1}
    assert "no distress" not in text_of(page)


def test_the_month_sets_apart_a_day_that_was_hardly_seen(ward, ada):
    ada.has_shown("neutral", minutes=57)
    ada.has_shown("sad", minutes=3)
    ward.wait(days=1)
    ada.has_shown("sad", minutes=1)
    chart = ward.caregiver.get("resident", ada.pk).context["month_chart"]
    assert totals(chart.seen) == {"Looked distressed, of the time read": 5, "The same, from under an hour": 100}


def test_a_day_without_data_says_that_nothing_is_known(ward, ada):
    assert "Mien cannot say how this time went" in ward.caregiver.sees("resident", ada.pk)


@pytest.mark.parametrize(("month", "day", "quarter_hours"), [(3, 29, 92), (10, 25, 100)])
def test_a_day_when_the_clocks_change_has_all_its_hours(ward, ada, month, day, quarter_hours):
    record(ada.pk, [(datetime(2026, month, day, hour, 30, tzinfo=UTC), reading_of("fear")) for hour in (0, 1)])
    context = ward.caregiver.get("resident", ada.pk, day=f"2026-{month:02}-{day}").context
    [fear] = context["day_chart"].seen
    assert (len(context["day"].periods), fear["name"], fear["x"][1] - fear["x"][0]) == (quarter_hours, "fear", 4)


@pytest.mark.parametrize("day", ["yesterday", "2027-02-30", "0001-01-01", "9999-12-31"])
def test_a_bad_day_is_refused(ward, ada, day):
    assert ward.caregiver.get("resident", ada.pk, day=day).status_code == 400


def test_the_charts_and_alerts_that_are_kept_after_a_discharge_can_be_read(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain")
    ward.administrator.post("discharge", ada.pk)
    ward.wait(days=60)
    assert "Timeline" in ward.clinician.sees("paperwork", ada.pk)
    page = ward.clinician.sees("resident", ada.pk)
    assert all(words in page for words in ("Discharged", "12 January 2027", "distressed for 5 min", "Pain"))
    assert "Take the resting face" not in page
