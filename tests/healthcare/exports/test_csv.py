import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.exports import spreadsheet
from healthcare.timeline.services import record
from tests.healthcare.story import reading_of, text_of


def export(ward, person, rows="observations", day="2027-01-12"):
    response = ward.clinician.get("export", person.pk, first=day, last=day, rows=rows)
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def test_observations_carry_local_time_cause_and_model(ward, ada):
    ada.shows("sad", seconds=10)
    ada.shows("turned away", seconds=10)
    assert [",".join(row.values()) for row in export(ward, ada)] == [
        "Ada Berg,2027-01-12T10:00:10+01:00,read,,sad,0.900,false,m-1,false",
        "Ada Berg,2027-01-12T10:00:20+01:00,unreadable,turned away,,,false,m-1,false",
    ]


def test_quarter_hours_carry_their_coverage(ward, ada):
    ada.has_shown("neutral", minutes=2)
    ada.has_shown("sad", minutes=1)
    ada.shows(Sight.NOBODY, seconds=20)
    [row] = export(ward, ada, "quarter_hours")
    assert [row[key] for key in ("coverage", "readable", "negative", "neutral", "no_face")] == [
        "0.200",
        "18",
        "6",
        "12",
        "2",
    ]


def test_provisional_readings_and_simulated_homes_are_marked(ward):
    ward.home.simulated = True
    ward.home.save()
    bo = ward.admit("Bo", resting_face=False)
    bo.shows("sad", seconds=10)
    assert [(row["provisional"], row["simulated"]) for row in export(ward, bo)] == [("true", "true")]


def test_a_day_runs_from_local_midnight_to_midnight_and_its_repeated_hour_can_be_told_apart(ward, ada):
    moments = [(24, 21, 59), (24, 22, 0), (25, 0, 30), (25, 1, 30), (25, 22, 59), (25, 23, 0)]
    record(ada.pk, [(datetime(2026, 10, *each, tzinfo=UTC), reading_of("sad")) for each in moments])
    times = [row["time"][11:] for row in export(ward, ada, day="2026-10-25")]
    assert times == ["00:00:00+02:00", "02:30:00+02:00", "02:30:00+01:00", "23:59:00+01:00"]


@pytest.mark.parametrize("rows", ["observations", "quarter_hours"])
def test_a_name_that_looks_like_a_formula_stays_text(ward, rows):
    person = ward.admit('=SUM(1,2) "Åse" 李')
    person.shows("sad", seconds=10)
    assert export(ward, person, rows)[0]["resident"] == '\'=SUM(1,2) "Åse" 李'


@given(st.text(alphabet="=+-@ \t\r\n,\"'aÅ", min_size=1))
def test_any_text_comes_back_whole_and_never_as_a_formula(text):
    written = "".join(spreadsheet.stream([[spreadsheet.as_text(text), 1]])).removeprefix("\ufeff")
    [[cell, _]] = csv.reader(io.StringIO(written, newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.strip().startswith(tuple("=+-@"))


@pytest.mark.parametrize(
    ("first", "cause"),
    [("2027-01-13", "before the first day"), ("03/04/2026", "year-month-day"), ("0001-01-01", "1900-01-01")],
)
def test_a_bad_range_is_refused_with_its_cause(ward, ada, first, cause):
    response = ward.clinician.get("export", ada.pk, first=first, last="2027-01-12", rows="observations")
    assert response.status_code == 400
    assert cause in text_of(response)
