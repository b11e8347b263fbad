import pytest
from django.db import IntegrityError
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action, Entry
from healthcare.home.services import add_unit
from tests.healthcare.story import PASSWORD, local


def found(staff, **search):
    return [(line.entry.user.name, line.entry.action) for line in staff.get("audit", **search).context["lines"]][::-1]


def test_the_database_itself_refuses_to_change_or_delete_an_entry(ward):
    audit.record(ward.caregiver.user, Action.VIEWED_WARD)
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.update(at=timezone.now())
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.all().delete()


def test_looks_changes_and_exports_are_found_by_resident_and_by_person(ward, ada):
    bo = ward.admit("Bo")
    ward.caregiver.get("resident", ada.pk)
    ward.caregiver.get("resident", ada.pk, day="2027-01-11")
    ward.caregiver.get("resident", bo.pk)
    ward.clinician.post("details", ada.pk, name="Ada Berg", conditions="Stroke")
    ward.clinician.get("export", ada.pk, first="2027-01-01", last="2027-01-12", rows="observations")

    assert found(ward.administrator, resident=ada.pk) == [
        ("Cara", "viewed_care"),
        ("Clive", "viewed_paperwork"),
        ("Clive", "changed_details"),
        ("Clive", "exported"),
    ]
    assert found(ward.administrator, person=ward.caregiver.user.pk) == [("Cara", "viewed_care")] * 2
    assert found(ward.administrator, day="2027-01-11") == []


def test_it_holds_nothing_of_a_resident_but_the_id_and_betrays_no_alert(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", note="Her hip")
    ward.clinician.post("details", ada.pk, name="Ada Lind", conditions="Stroke")
    ward.administrator.confirms("move", ada.pk, berth=ward.spare_chair()[0].pk, since=local(minutes=2))
    stored = str(list(Entry.objects.values()))
    assert "moved" in stored
    assert not any(word in stored for word in ("Ada", "Stroke", "Room", "alert", "pain", "hip"))


def test_a_change_that_is_refused_leaves_no_entry(ward, ada):
    ward.administrator.post("room-remove", ada.chair.room_id)
    assert not Entry.objects.exists()


def test_a_units_administrator_sees_only_what_concerns_its_residents(ward, ada):
    ward.caregiver.get("resident", ada.pk)
    assert found(ward.hire("Near", Role.ADMINISTRATOR)) == [("Cara", "viewed_care")]
    far = ward.hire("Far", Role.ADMINISTRATOR, add_unit("Harbour"))
    assert (found(far), far.get("audit", resident=ada.pk).status_code) == ([], 400)


def test_older_entries_are_a_page_further(ward, ada):
    audit.record_each(ward.caregiver.user, Action.PAUSED, [ada.pk] * 130)
    older = ward.administrator.get("audit", resident=ada.pk).context["older"]
    assert len(found(ward.administrator, resident=ada.pk, before=older)) == 30


def test_a_struck_span_is_recorded_even_if_nothing_was_filed_in_it(ward, ada):
    ward.caregiver.post("strike-out", ada.pk, start=local(minutes=10), end=local())
    assert ("Cara", "struck_out") in found(ward.administrator, resident=ada.pk)


def test_a_password_without_its_code_is_no_sign_in(ward, client):
    clive = ward.clinician
    client.post("/sign-in/", {"username": "clive", "password": PASSWORD})
    assert found(ward.administrator, person=clive.user.pk) == []
    client.post("/sign-in/code/", {"code": clive.code()})
    assert found(ward.administrator, person=clive.user.pk) == [("Clive", "signed_in")]


def test_bringing_someone_back_is_recorded_as_that(ward):
    for route in ("person-link", "person-deactivate", "person-link"):
        ward.administrator.post(route, ward.caregiver.user.pk)
    actions = [action for _name, action in found(ward.administrator)]
    assert actions[:4] == ["issued_link", "deactivated", "reactivated", "issued_link"]


def test_it_says_what_changed_in_the_words_of_the_pages(ward, ada):
    ward.clinician.post("details", ada.pk, name="Ada Berg", born_on="1938-11-02")
    ward.administrator.post("retention", detail_days=90)
    log = ward.administrator.sees("audit")
    assert "Changed the details date of birth" in log
    assert "detailed observations: 90; Days to keep a resident's record after discharge: no limit" in log
