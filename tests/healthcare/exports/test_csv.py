import csv
import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.audit.models import Action, Entry
from healthcare.exports.formats.csv import text_cell
from healthcare.home.services import add_room, add_unit
from healthcare.timeline.notes import add_note
from healthcare.timeline.services import forget_detail, record
from healthcare.workflows.services import discharge
from tests.healthcare.exports.desk import read_csv
from tests.healthcare.story import reading_of, text_of


def test_observations_carry_local_time_cause_and_model(desk, ada):
    ada.shows("sad", seconds=10)
    ada.shows("turned away", seconds=10)
    assert [",".join(row.values()).removeprefix(f"{ada.pk},Ada Berg,") for row in desk.csv(ada, "observations")] == [
        "2027-01-12T10:00:10+01:00,2027-01-12 10:00:10,read,,sad,0.9000,false,m-1,true,0.9000,,false",
        "2027-01-12T10:00:20+01:00,2027-01-12 10:00:20,unreadable,turned away,,,false,m-1,false,,,false",
    ]


def test_a_quarter_hour_that_was_not_read_is_a_gap_and_not_calm(ward, desk, ada):
    ada.has_shown("neutral", minutes=2)
    ada.has_shown("sad", minutes=1)
    ada.shows(Sight.NOBODY, seconds=20)
    ward.wait(minutes=20)
    *_, before, seen, passing = desk.csv(ada, "quarter_hours")
    names = ("coverage", "negative_share", "slots", "readable", "negative", "no_face", "unreported", "model")
    assert [before[name] for name in names] == ["0.0000", "", "90", "0", "0", "0", "90", ""]
    assert [seen[name] for name in names] == ["0.2000", "0.3333", "90", "18", "6", "2", "70", "m-1"]
    assert passing["slots"] == "50"


def test_even_a_file_without_rows_states_coverage_zone_model_and_limits(ward, desk, ada):
    ward.home.simulated = True
    ward.home.save()
    ada.has_shown("neutral", minutes=6)
    rows, statement = read_csv(desk.asks_for("csv", ada, "alerts").getvalue())
    assert rows == []
    for fact in ("Coverage: 1.0%", "Time zone: Europe/Oslo", "Model: m-1", "diagnoses nothing", "is simulated"):
        assert fact in statement


def test_provisional_readings_and_simulated_homes_are_marked_on_each_row(ward, desk):
    ward.home.simulated = True
    ward.home.save()
    bo = ward.admit("Bo", resting_face=False)
    bo.shows("sad", seconds=10)
    assert [(row["provisional"], row["simulated"]) for row in desk.csv(bo, "observations")] == [("true", "true")]


def test_a_day_runs_from_local_midnight_to_midnight_and_its_repeated_hour_can_be_told_apart(desk, ada):
    moments = [(24, 21, 59), (24, 22, 0), (25, 0, 30), (25, 1, 30), (25, 22, 59), (25, 23, 0)]
    record(ada.pk, [(datetime(2026, 10, *each, tzinfo=UTC), reading_of("sad")) for each in moments])
    times = [row["time"][11:] for row in desk.csv(ada, "observations", first="2026-10-25")]
    assert times == ["00:00:00+02:00", "02:30:00+02:00", "02:30:00+01:00", "23:59:00+01:00"]


def test_three_centuries_give_the_days_of_the_stay(desk, ada):
    days = [row["date"] for row in desk.csv(ada, "days", first="1900-01-01", last="2200-01-01")]
    assert days == [f"2027-01-{day:02}" for day in range(5, 13)]


def test_summaries_outlast_the_detail_and_the_file_says_so(ward, desk, ada):
    ada.has_shown("sad", minutes=1)
    ward.home.detail_days = 1
    ward.home.save()
    forget_detail(ada.pk, before=datetime(2027, 1, 13, tzinfo=UTC))
    rows, statement = read_csv(desk.asks_for("csv", ada, "observations").getvalue())
    assert (rows, "Observations are deleted after 1 day" in statement) == ([], True)
    assert desk.csv(ada, "days")[0]["negative"] == "6"


def test_alerts_episodes_and_notes_are_history_too(ward, desk, ada):
    ada.shows("sad", minutes=10)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", note="Her hip", helped="A cushion")
    add_note(ada.pk, "visit", by=ward.caregiver.user, text="Her son,\nand the dog")
    [alert], [episode], [note] = (desk.csv(ada, table) for table in ("alerts", "episodes", "notes"))
    assert [alert[name] for name in ("outcome", "seen", "helped", "closed_by")] == [
        "pain",
        "Her hip",
        "A cushion",
        "Cara",
    ]
    assert (episode["time"][11:19], episode["ends_at"][11:19]) == ("10:00:10", "10:10:00")
    assert [note[name] for name in ("kind", "text", "by")] == ["visit", "Her son,\nand the dog", "Cara"]


def test_a_unit_is_those_whose_record_it_holds_and_each_is_audited(ward, desk, ada):
    left, left_before = ward.admit("Left"), ward.admit("Left before")
    ward.admit("Elsewhere", room=add_room(add_unit("Harbour"), "1"))
    discharge(left.resident, by=ward.administrator.user)
    discharge(left_before.resident, by=ward.administrator.user, since=datetime(2027, 1, 10, tzinfo=UTC))
    assert [row["resident"] for row in desk.csv(ward.unit, "residents")] == ["Ada Berg", "Left"]
    exported = Entry.objects.filter(action=Action.EXPORTED).order_by("pk").values_list("resident_id", "detail")
    assert list(exported) == [(each.pk, "residents.csv, 2027-01-12 / 2027-01-12") for each in (ada, left)]


def test_a_name_or_note_that_looks_like_a_formula_stays_text(ward, desk):
    person = ward.admit('=SUM(1,2) "Åse" 李')
    add_note(person.pk, "pain", by=ward.caregiver.user, text="@home;=1+1")
    [row] = desk.csv(person, "notes")
    assert (row["resident"], row["text"]) == ('\'=SUM(1,2) "Åse" 李', "'@home;'=1+1")


@settings(derandomize=True)
@given(st.text(alphabet='=+-@ \t\r\n,;"aÅ', min_size=1))
def test_any_text_comes_back_whole_and_is_no_formula_whatever_the_spreadsheet_splits_on(text):
    line = f"1,{text_cell(text)},1\r\n"
    [[_, cell, _]] = csv.reader(io.StringIO(line, newline=""))
    assert cell.replace("'", "") == text
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(line, newline=""), delimiter=delimiter) for cell in row]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"first": "2027-01-13"}, "before the first day"),
        ({"first": "03/04/2026"}, "year-month-day"),
        ({"first": "0001-01-01"}, "1900-01-01"),
        ({"rows": "faces"}, "faces is not one of"),
        ({"first": "2020-01-01", "last": "2020-01-01"}, "Nobody in this unit"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(ward, ada, wrong, cause):
    response = ward.clinician.get(
        "export-unit-csv", ward.unit.pk, **{"first": "2027-01-12", "last": "2027-01-12"} | wrong
    )
    assert (response.status_code, cause in text_of(response)) == (400, True)
    assert not Entry.objects.filter(action=Action.EXPORTED).exists()


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Chatham"])
def test_times_are_right_in_zones_that_are_not_whole_hours_and_as_their_clocks_change(ward, desk, ada, zone):
    ward.home.time_zone = zone
    ward.home.save()
    nights = [datetime(2026, 4, 4, 13, tzinfo=UTC), datetime(2026, 11, 1, 3, tzinfo=UTC)]
    moments = [night + timedelta(seconds=seconds) for night in nights for seconds in range(0, 10_800, 130)]
    record(ada.pk, [(moment, reading_of("sad")) for moment in moments])
    rows = desk.csv(ada, "observations", first="2026-01-01", last="2026-12-31")
    assert [row["time"] for row in rows] == [moment.astimezone(ZoneInfo(zone)).isoformat() for moment in moments]


def test_files_of_one_table_have_the_same_headings_and_the_first_row_has_the_statement(ward, desk, ada):
    ward.admit("Bo")
    files = [desk.asks_for("csv", ward.unit, first=first, last="2027-01-12") for first in ("2027-01-10", "2027-01-11")]
    longer, shorter = (list(csv.DictReader(io.StringIO(each.getvalue().decode("utf-8-sig")))) for each in files)
    assert list(longer[0]) == list(shorter[0])
    assert ["Time zone: Europe/Oslo" in row["about"] for row in shorter] == [True, False, False, False]


@pytest.mark.parametrize("day", ["2020-01-01", "2027-01-13"])
def test_days_before_they_came_or_still_to_come_are_refused_and_not_exported_as_uneventful(ward, desk, ada, day):
    assert "They have not stayed" in text_of(desk.asks_for("pdf", ada, first=day))
    assert "Nobody in this unit" in text_of(desk.asks_for("csv", ward.unit, "alerts", first=day))
