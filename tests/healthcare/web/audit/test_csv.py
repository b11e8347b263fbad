import csv

from healthcare.accounts.models import Role
from healthcare.home.models import Home
from healthcare.home.services import add_room, add_unit
from healthcare.web.audit import as_csv, views
from tests.healthcare.story import text_of


def rows_of(staff, **search):
    return list(csv.DictReader(staff.get("audit-csv", **search).content.decode("utf-8-sig").splitlines()))


def test_the_file_holds_every_page_of_the_search_and_no_formula(ward, monkeypatch):
    monkeypatch.setattr(views, "PAGE", 1)
    ada = ward.admit("=1+1, Åse")
    for staff in (ward.caregiver, ward.clinician):
        ward.wait(days=1)
        staff.get("resident", ada.pk)
    rows = rows_of(ward.administrator, resident=ada.pk, first="2027-01-13")
    assert [(row["time"], row["user"], row["action"], row["resident_id"], row["about"]) for row in rows] == [
        ("2027-01-13T10:00:00+01:00", "Cara", "viewed_care", str(ada.pk), "'=1+1, Åse"),
        ("2027-01-14T10:00:00+01:00", "Clive", "viewed_care", str(ada.pk), "'=1+1, Åse"),
    ]
    assert rows_of(ward.administrator, resident=ada.pk)[-1]["action_in_words"] == "Exported the audit log"


def test_an_administrator_of_one_unit_gets_only_its_entries(ward, ada):
    harbour = add_unit("Harbour")
    ward.admit("Bo", room=add_room(harbour, "9"))
    theirs = ward.hire("Ann", Role.ADMINISTRATOR, harbour)
    assert {row["about"] for row in rows_of(theirs)} == {"Bo"}
    assert theirs.get("audit-csv", resident=ada.pk).status_code == 400


def test_the_file_is_the_same_in_every_language(ward):
    ward.admit("Bo"), ward.admit("Bo")
    in_english = rows_of(ward.administrator)
    Home.objects.update(language="de")
    assert any(row["about"].startswith("Bo (Garden, room") for row in in_english)
    assert rows_of(ward.administrator)[:-1] == in_english


def test_too_many_entries_are_refused_and_never_cut_short(ward, ada, monkeypatch):
    monkeypatch.setattr(as_csv, "MOST_ENTRIES", 1)
    refusal = ward.administrator.get("audit-csv")
    assert (refusal.status_code, "search for fewer days" in text_of(refusal)) == (400, True)
