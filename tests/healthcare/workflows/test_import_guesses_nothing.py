from datetime import date

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from healthcare.home.models import Room, Unit
from healthcare.home.services import add_berth, add_rooms, remove_berth
from healthcare.residents.models import Resident, Stay
from healthcare.residents.queries import with_beds
from healthcare.workflows.importing.identity import People, Person
from healthcare.workflows.importing.lines import formatted
from tests.healthcare.workflows.lists import faults_of, imported, workbook


def who_is_where():
    return {stay.resident.name: stay.where for stay in with_beds(Stay.objects.all())}


def assert_faults(data, expected):
    faults = faults_of(data)
    assert faults.keys() == expected.keys()
    assert all(expected[number] in fault for number, fault in faults.items()), faults


def test_beds_go_by_their_column_and_are_dealt_only_on_request(ward):
    imported("Room No.,Bed No.,Wing,Name\n130,B,Oak,Bea\n130,A,Oak,Abe")
    unsaid = "Name,Unit,Room\nCy,Oak,131\nDi,Oak,131\nEd,Oak,132"
    assert_faults(unsaid, {2: "Say which is theirs", 3: "Say which is theirs"})
    imported(unsaid, deal_beds=True)
    assert who_is_where() == {
        "Bea": "Room 130, bed B",
        "Abe": "Room 130, bed A",
        "Cy": "Room 131, bed A",
        "Di": "Room 131, bed B",
        "Ed": "Room 132",
    }
    [dealt_wrongly] = imported("Name,Unit,Room,Bed\nCy,Oak,131,B").entries
    assert dealt_wrongly.already_here.startswith("Already in Room 131, bed A")


def test_a_room_gains_a_bed_only_if_the_name_cannot_mean_one_that_it_has(ward):
    add_rooms(ward.unit, ["1", "2", "3"], berths=1)
    add_rooms(ward.unit, ["4", "5"], berths=2)
    assert_faults(
        "Name,Unit,Room,Bed\nAl,Garden,3,17\nBo,Garden,4,1\nCy,Garden,5,",
        {2: "no bed “17”. It has: A.", 3: "no bed “1”. It has: A, B.", 4: "several beds"},
    )
    plan = imported(
        "Name,Unit,Room,Bed\nAl,Garden,1,1\nBo,Garden,2,B\nCy,Garden,2,\nDi,Garden,4,\nEd,Garden,4,a\nFi,Garden,3,01"
    )
    assert [str(bed) for bed in plan.building.added_beds] == ["Room 2, bed B"]
    beds = ["Room 1", "Room 2, bed B", "Room 2, bed A", "Room 4, bed B", "Room 4, bed A", "Room 3"]
    assert [where for _name, where in sorted(who_is_where().items())] == beds


def test_a_bed_that_was_never_used_can_be_removed(ward):
    imported("Name,Unit,Room\nAl,Garden,1")
    add_berth(room := Room.objects.get())
    assert who_is_where() == {"Al": "Room 1, bed A"}
    with pytest.raises(ValidationError, match="stays for the record"):
        remove_berth(room, "A")
    remove_berth(room, "B")
    assert who_is_where() == {"Al": "Room 1"}
    with pytest.raises(ValidationError, match="needs one bed"):
        remove_berth(room, "A")


def test_it_asks_before_a_new_room_mate_stops_someones_monitoring(ward, ada):
    add_berth(ada.chair.room)
    assert_faults("Name,Unit,Room\nBo,Garden,1", {2: "stops the monitoring of Ada Berg"})


def test_rows_of_nobody_who_lives_here_are_left_out_and_block_nothing(ward, ada):
    plan = imported(
        "Name,Unit,Room,Discharged,Status\n"
        "VACANT,Garden,2,,\n"
        "(empty bed),Garden,2,,\n"
        ",Garden,2,,\n"
        "NULL,Garden,2,,\n"
        "Total,,2,,\n"
        "12,Total,,,\n"
        "Al,Garden,2,03/04/2025,\n"
        "Bo,Garden,2,,Deceased 3 Jan 2026\n"
        "Cy (RIP),Garden,2,,\n"
        "Ada Berg,Garden,1,yes,\n"
        "Rip Free,Garden,2,2027-06-01,Respite\n"
        "Nan,Garden,3,No,In hospital\n"
    )
    reasons = ["An empty bed"] * 2 + ["No name"] * 2 + ["A total"] * 2 + ["Has left or died"] * 3
    assert [entry.left_out.rstrip(".") for entry in plan.left_out[:-1]] == reasons
    assert "An import discharges nobody" in plan.left_out[-1].left_out
    assert who_is_where() == {"Ada Berg": "Room 1", "Rip Free": "Room 2", "Nan": "Room 3"}


def test_a_row_that_could_mean_two_things_stops_the_import(ward):
    assert_faults(
        "Name,Unit,Room,Notes,Left,Reference\n"
        "Al,Garden,1,Discharged from hospital,,\n"
        "Bo,Garden,2,Current,2025-01-01,\n"
        "Cy,Garden,3,,01/02/2027,\n"
        "#REF!,Garden,4,,,\n"
        "Di,#N/A,5,,,\n"
        ",Garden,6,,,R-1\n"
        "Berg, Ed,Garden,7,,\n"
        "Berg,Fi,Garden,,,\n"
        "Gil,Garden,1.01,,,\n"
        "Hal,Garden,1.1,,,\n"
        "Ida,Garden,2-Jan,,,\n"
        '"Berg, Jo",Garden,8,,,\n'
        'Kai, Garden, 9, , ,"R, 2"\n',
        {
            2: "does not say whether they live here",
            3: "both that they live here and that they have left",
            4: "does not say whether they have left",
            5: "Name: “#REF!” is a spreadsheet's error",
            6: "Unit: “#N/A” is a spreadsheet's error",
            7: "Name is empty",
            8: "Is “Berg, Ed” one cell?",
            9: "“Garden” is a unit",
            11: "really 1.10?",
            12: "Format the column as text",
        },
    )
    assert (Resident.objects.count(), Unit.objects.count()) == (0, 1)


def test_a_workbook_is_read_as_it_looks(ward):
    def dress(sheet):
        for cell in sheet["D"]:
            cell.number_format = "0.00"
        sheet.row_dimensions[4].hidden = True
        sheet["B5"].font = Font(strike=True)

    people = [["Nan", "Whitlock", 1.1], ["Peter", "Null", 2], ["Hid", "Den", 3], ["Cros", "Sed", 4]]
    lines = [["First name", "Surname", "Unit", "Room"], *([first, last, "Oak", room] for first, last, room in people)]
    plan = imported(workbook(dress, Residents=lines))
    assert who_is_where() == {"Nan Whitlock": "Room 1.10", "Peter Null": "Room 2.00"}
    assert [entry.left_out for entry in plan.left_out] == ["The row is hidden.", "The name is struck through."]


@given(st.integers(0, 99_999), st.sampled_from(["General", "0", "0.0", "0.00", "000", "00.00", "#0.000;-0", "#,##0"]))
def test_a_format_adds_zeros_and_never_changes_a_number(hundredths, number_format):
    assert float(formatted(hundredths / 100, number_format)) == hundredths / 100
    assert formatted(hundredths, '"G"00000') == f"G{hundredths:05}"


def test_another_spelling_is_the_same_person_if_the_birth_says_so_and_else_is_asked_about(ward):
    header = "Name,Unit,Room,Born\n"
    imported(header + "María Núñez,Oak,1,1935-07-09\nSøren Ødegård,Oak,2,\nJan Müller,Oak,3,1940-01-01")
    assert_faults(
        header + "Soren Odegard,Oak,4,\nJan Mueller,Oak,5,1940-01-01\nMaria Elena Nunez,Oak,6,1935-07-09",
        {2: "Is this Søren Ødegård", 3: "Is this Jan Müller", 4: "Is this María Núñez"},
    )
    plan = imported(header + "Maria Nunez,Oak,1,1935-07-09\nEva Müller,Oak,4,1940-01-01")
    assert ([entry.name for entry in plan.already_here], len(plan.new)) == (["Maria Nunez"], 1)


def test_marks_that_are_not_accents_tell_names_apart():
    people = People()
    people.add(Person("கலா", None, "", 2))
    assert people.find(Person("கலை", date(1940, 1, 1), "", 3)) is None
