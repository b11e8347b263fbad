import io
from datetime import date, datetime
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from healthcare.accounts.models import Role
from healthcare.audit.models import Entry
from healthcare.home.models import Room
from healthcare.home.services import add_berth
from healthcare.residents.models import Occupancy, Resident
from healthcare.workflows.importing.dates import Order, read_date
from tests.healthcare.story import text_of
from tests.healthcare.workflows.lists import faults_of, imported, table_of, workbook

SAMPLE = Path(__file__).with_name("residents.csv")
days = st.dates(date(1900, 1, 1), date(2100, 1, 1))


def as_shown(preview):
    return {field.name: field.value() or "" for field in preview.context["form"]}


def upload(staff, data, **options):
    return staff.post("import", file=SimpleUploadedFile("list.csv", data), encoding="utf-8", **options)


@given(days, st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 14:30", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y"]))
def test_a_date_that_has_one_meaning_is_read(day, form):
    assert {read_date(day.strftime(form), order) for order in ("", *Order)} == {day}


@given(days, st.sampled_from("/.-"), st.sampled_from(Order))
def test_a_date_of_numbers_is_read_rightly_or_not_at_all(day, separator, order):
    text = day.strftime(separator.join(["%d", "%m", "%Y"] if order == Order.DAY_FIRST else ["%m", "%d", "%Y"]))
    assert read_date(text, order) == day
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(ValidationError, match="could be"):
            read_date(text)
    else:
        assert read_date(text) == day


@pytest.mark.parametrize(
    "text", ["25/03/38", "4-Mar-25", "March 2025", "2025", "45720", "31/02/2025", "3 2025", "soon"]
)
def test_part_of_a_date_is_not_filled_in(text):
    with pytest.raises(ValidationError, match="not a whole date"):
        read_date(text, Order.DAY_FIRST)


@given(st.binary(max_size=60) | st.text('ab,;"\n\r\0', max_size=30).map(str.encode), st.sampled_from([0, 1, 2]))
def test_any_bytes_give_rows_or_a_reason(tail, kind):
    try:
        rows = table_of([b"", b"Name,Unit,Room\n", b"PK\3\4"][kind] + tail).rows
    except ValidationError as error:
        rows = error.messages
    assert rows


def test_the_table_is_found_however_a_spreadsheet_saved_it():
    saved = "\ufeffsep=;\r\nOur residents;;\r\n\r\n SURNAME ;Ward;Room no.;Diet;Admission date;Forename\r\n;;;;\r\n"
    table = table_of(saved + "Berg;Garden;12;soft;2025-03-04; Søren\r\n")
    assert table.likely_meanings() == ["surname", "unit", "room", "ignored", "admitted", "first-name"]
    assert [(row.number, row.cells[-1]) for row in table.rows] == [(6, "Søren")]

    lines = [["List"], ["Name", "Unit", "Room", "Admitted"], ["Søren Berg", "Garden", 12.0, datetime(2025, 3, 4)]]  # noqa: DTZ001
    [row] = table_of(workbook(Notes=[["Ask", "Eva", "first"], ["or", "Bo"]], Residents=lines)).rows
    assert row.cells == ["Søren Berg", "Garden", "12", "2025-03-04"]
    with pytest.raises(ValidationError, match=r"Several sheets list residents \(Now, Former\)"):
        table_of(workbook(Now=lines, Former=lines))


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("Name,Unit,Room\nSøren,G,1".encode("cp1252"), "not UTF-8 text"),
        ("Ada,12", "headings Name, Unit and Room"),
        ("Name,Unit,Room\n", "no residents"),
        ('Name,Unit,Room,Conditions\nAda,G,1,"Stroke\nBo,G,2,', "quotation marks"),
        ("Name,Unit,Room\n" + "A,B,1\n" * 5001, "over 5000 rows"),
        (b"x" * (3 << 20), "over 2 MB"),
    ],
    ids=lambda value: "" if len(value) > 40 else None,
)
def test_a_file_of_no_use_is_refused_with_the_reason(data, why):
    with pytest.raises(ValidationError, match=why):
        table_of(data)


def test_a_preview_saves_nothing_and_a_second_import_adds_nobody(ward):
    preview = upload(ward.administrator, SAMPLE.read_bytes())
    assert "To admit: 4" in text_of(preview)
    assert "check their spelling: Orchard" in text_of(preview)
    assert not Resident.objects.exists()

    for admitted in (4, 0):
        done = ward.administrator.post("import-confirm", **as_shown(preview))
        assert f"{admitted} residents are admitted" in text_of(done)
    maria = Resident.objects.get(reference="R-103")
    assert (maria.name, maria.born_on, maria.conditions) == ("María Núñez", date(1935, 7, 9), "Stroke, left side")
    assert {
        (str(each.place), each.starts_at.isoformat()) for each in Occupancy.objects.filter(stay__resident=maria)
    } == {(f"Room 14, {kind} B", "2024-11-30T23:00:00+00:00") for kind in ("bed", "chair")}
    assert (Resident.objects.count(), Entry.objects.filter(action="imported").count()) == (4, 4)


def test_one_wrong_row_stops_them_all_and_each_is_told_why(ward, ada):
    faults = faults_of(
        "Name,Unit,Room,Bed,Admitted\n"
        "Fine,Garden,2,A,\n"
        ",Garden,3,,2026-01-01\n"
        "Unsure,Garden,4,,03/04/2026\n"
        "Crowding,Garden,1,,\n"
        "Early,Garden,5,,2028-01-01\n"
        "FINE,Garden,6,,\n"
        "Sharer,Garden,2,a,\n"
        "Berg, Bo,Garden,7,,2026-01-01\n"
        "Mangled,Garden,1.2E+01,,\n"
        "Stray marks,Garden.,2.0,A,\n"
        "Vacant from 3 Jan,Garden,8,,\n"
        "Respite bed,Garden,9,,\n"
    )
    expected = {
        3: "Name is empty",
        4: "could be 4 March 2026 or 3 April 2026",
        5: "belongs to another resident",
        6: "not from 1900 to today",
        7: "Row 2 looks like the same person",
        8: "Row 2 has the same bed",
        9: "more cells than there are headings",
        10: "Format the column as text",
        11: "Row 2 has the same bed",
        12: "may be no resident",
        13: "may be no resident",
    }
    assert faults.keys() == expected.keys()
    assert all(expected[number] in fault for number, fault in faults.items()), faults
    assert (Resident.objects.count(), Room.objects.count()) == (1, 1)


def test_namesakes_are_told_apart_by_birth_and_known_people_are_left_alone(ward, ada):
    header = "Name,Unit,Room,Born\n"
    assert faults_of(header + "Mary Smith,Garden,5,1930-01-01\nMary Smith,Garden,5,1940-01-01", deal_beds=True) == {}
    assert sorted(Occupancy.objects.filter(place__room__name="5").values_list("place__name", flat=True)) == [*"AABB"]
    plan = imported(header + '"BERG, Ada",Garden,9,\nMary Smith,garden,Room 05,1940-01-01')
    assert [entry.already_here for entry in plan.entries] == [
        "Already in Room 1, Garden. An import moves nobody.",
        "Already in Mien.",
    ]
    assert Resident.objects.count() == 3


def test_an_import_never_strikes_out_a_room_mates_history(ward, ada):
    add_berth(ada.chair.room)
    ada.shows("happy", seconds=10)
    assert "by hand" in faults_of("Name,Unit,Room,Admitted\nBo,Garden,1,2027-01-10")[2]
    assert (faults_of("Name,Unit,Room\nBo,Garden,1", stop_room_mates=True), ada.observed()) == ({}, ["happy"])


def test_a_units_administrator_imports_into_that_unit_alone(ward):
    local = ward.hire("Local", Role.ADMINISTRATOR)
    assert "Row 5: “Orchard” is not a unit that you administer" in text_of(upload(local, SAMPLE.read_bytes()))
    foreign = as_shown(upload(ward.administrator, SAMPLE.read_bytes()))
    local.post("import-confirm", **foreign)
    assert not Resident.objects.exists()


def test_the_command_prints_the_rows_as_understood(ward, tmp_path):
    file = tmp_path / "list.csv"
    file.write_bytes("Name;Unit;Room;DOB\nSøren;Garden;7;03.04.1940".encode("cp1252"))
    with pytest.raises(CommandError, match="Row 2: Date of birth"):
        call_command("import_residents", file, "--encoding=cp1252", stdout=io.StringIO())
    out = io.StringIO()
    call_command("import_residents", file, "--encoding=cp1252", "--dates=day-first", "--dry-run", stdout=out)
    assert "Column 4, DOB: born\nnew   Søren: unit Garden; room 7; born 1940-04-03.\nWould admit: 1." in out.getvalue()
    assert not Resident.objects.exists()


def test_the_command_is_told_what_a_column_holds(ward, tmp_path):
    file = tmp_path / "list.csv"
    file.write_text("Navn,Unit,Room,,Ward\nBea,Oak,130,B,x\nAbe,Oak,130,A,y")

    def run(*options):
        call_command("import_residents", file, *options, stdout=io.StringIO())

    with pytest.raises(CommandError, match=r"(?s)No column is marked as Name.*mean the same \(Unit, Ward\).*--column"):
        run()
    with pytest.raises(CommandError, match="No column is headed Seng"):
        run("--column=Seng=bed")
    with pytest.raises(CommandError, match=r"(?s)Row 2: Room 130 has several beds.*--deal-beds"):
        run("--column=navn=name", "--column=Ward=ignored")
    run("--column=navn=name", "--column=Ward=ignored", "--column=4=bed")
    assert Resident.objects.get(name="Bea").stays.get().where == "Room 130, bed B"


def test_an_answer_that_was_changed_is_previewed_before_it_is_saved(ward):
    form = as_shown(upload(ward.administrator, b"Name,Unit,Room,Spot\nBea,Garden,1,B"))
    again = ward.administrator.post("import-confirm", **form | {"column_3": "bed"})
    assert ("Nothing is saved yet" in text_of(again), Resident.objects.count()) == (True, 0)
    assert "was damaged" in text_of(ward.administrator.post("import-confirm", **form | {"table": form["table"][1:]}))
    ward.administrator.post("import-confirm", **as_shown(again))
    assert {each.place.name for each in Occupancy.objects.all()} == {"B"}
