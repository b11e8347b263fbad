import pytest
from django.db import IntegrityError
from django.db.models import Q
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action, Entry
from healthcare.delivery.models import Target
from healthcare.home.models import Room, Unit
from healthcare.home.services import add_unit, rename
from healthcare.residents.models import QuietHours
from healthcare.sensors.models import Screen, Sensor
from healthcare.sensors.services import retire_sensor
from healthcare.timeline.models import Note
from tests.healthcare.story import PASSWORD, local

SETTING_UP = (Action.SET_PASSWORD, Action.RECORDED_CONSENT)


def found(staff, **search):
    """Without what the fixtures did to set the home up."""
    entries = [line.entry for line in staff.get("audit", **search).context["lines"]][::-1]
    return [(entry.user.name, entry.action) for entry in entries if entry.user and entry.action not in SETTING_UP]


def latest_entry():
    return Entry.objects.latest("pk").pk


def test_the_database_itself_refuses_to_change_or_delete_an_entry(ward):
    audit.record(ward.caregiver.user, Action.VIEWED_WARD)
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.update(at=timezone.now())
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.all().delete()


def test_views_changes_and_exports_are_found_by_resident_and_by_person(ward, ada):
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
    chair, _agent = ward.spare_chair()
    set_up = latest_entry()
    ada.has_shown("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", note="Her hip")
    ward.clinician.post("details", ada.pk, name="Ada Lind", conditions="Stroke")
    ward.administrator.confirms("move", ada.pk, berth=chair.pk, since=local(minutes=2))
    stored = str(list(Entry.objects.filter(Q(resident_id=ada.pk) | Q(pk__gt=set_up)).values()))
    assert "moved" in stored
    assert not any(word in stored for word in ("Ada", "Stroke", "Room", "alert", "pain", "hip"))


def test_a_change_that_is_refused_leaves_no_entry(ward, ada):
    before = latest_entry()
    ward.administrator.post("room-remove", ada.chair.room_id)
    ward.administrator.post("room", ada.chair.room_id, name=ward.spare_chair()[0].room.name)
    assert not Entry.objects.filter(pk__gt=before, user__isnull=False).exists()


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


def changes_by(staff, route, *arguments, **form):
    """The actions that one press of a button puts in the log. Each must bear the name of whoever pressed it."""
    before = latest_entry()
    staff.post(route, *arguments, **form)
    entries = Entry.objects.filter(pk__gt=before).exclude(action__startswith="viewed").order_by("pk")
    assert {entry.user for entry in entries} <= {staff.user}
    return " ".join(entry.action for entry in entries)


def test_each_change_to_care_is_logged_once_under_whoever_made_it(ward, ada):
    cara, clive = ward.caregiver, ward.clinician
    ada.has_shown("sad", minutes=5)
    alert = ada.open_alert().pk
    assert changes_by(cara, "alert-going", alert) == "changed_care"
    assert changes_by(cara, "alert-going", alert) == ""
    assert changes_by(cara, "alert", alert, outcome="pain") == "changed_care"
    assert changes_by(cara, "silence", ada.pk, lasting=30) == "changed_care"
    assert changes_by(cara, "silence-end", ada.pk) == "changed_care"
    assert changes_by(cara, "resting-face-begin", ada.pk, confirmed="") == "changed_care"
    assert changes_by(cara, "resting-face-cancel", ada.pk) == "changed_care"
    assert changes_by(cara, "note-add", ada.pk, kind="visit") == "changed_care"
    assert changes_by(cara, "note", ada.pk, Note.objects.get().pk, kind="meal") == "corrected_note"
    assert changes_by(clive, "note", ada.pk, Note.objects.get().pk, remove="") == "removed_note"
    assert changes_by(cara, "pause", ada.pk) == "paused"
    assert changes_by(cara, "resume", ada.pk) == "resumed"
    assert changes_by(cara, "resume", ada.pk) == ""
    assert changes_by(cara, "away", ada.pk, expected_back_at=local(days=-1)) == "marked_away"
    assert changes_by(cara, "back", ada.pk) == "marked_back"
    assert changes_by(cara, "duty-begin") == "began_duty"
    assert changes_by(cara, "duty-end") == "ended_duty"
    assert changes_by(clive, "sensitivity", ada.pk, sensitivity="high") == "changed_own_sensitivity"
    assert changes_by(clive, "consent-review", ada.pk, review_on="2028-01-01") == "reviewed_consent"
    morning = {"weekdays": [0], "from_time": "07:00", "to_time": "08:00"}
    assert changes_by(clive, "quiet-hours", ada.pk, **morning) == "changed_quiet_hours"
    assert changes_by(clive, "quiet-hours-remove", ada.pk, QuietHours.objects.get().pk) == "changed_quiet_hours"
    assert changes_by(cara, "consent-withdraw", ada.pk) == "withdrew_consent"


def test_each_change_to_the_home_is_logged_once_under_whoever_made_it(ward, ada, mail_port):
    adam, cara = ward.administrator, ward.caregiver.user.pk
    assert changes_by(adam, "home", name="Elm House", time_zone="Europe/Oslo") == "changed_home"
    assert changes_by(adam, "retention", detail_days=90) == "changed_retention"
    assert changes_by(adam, "home-sensitivity", sensitivity="low") == "changed_sensitivity"

    assert changes_by(adam, "unit-add", name="Harbor") == "changed_building"
    unit = Unit.objects.latest("pk").pk
    assert changes_by(adam, "unit", unit, name="Harbour") == "changed_building"
    assert changes_by(adam, "rooms-add", unit, names="7", berths=1) == "changed_building"
    room = Room.objects.latest("pk").pk
    assert changes_by(adam, "room", room, name="8") == "changed_building"
    assert changes_by(adam, "berth-add", room) == "changed_building"
    assert changes_by(adam, "room-remove", room) == "changed_building"
    assert changes_by(adam, "unit-remove", unit) == "changed_building"

    assert changes_by(adam, "sensor-register", name="New", place=ada.chair.pk) == "registered_sensor"
    sensor = Sensor.objects.latest("pk").pk
    assert changes_by(adam, "sensor", sensor, left_percent=0, right_percent=50) == "limited_sensor"
    assert changes_by(adam, "sensor-rename", sensor, name="Newer") == "renamed_sensor"
    assert changes_by(adam, "sensor-check", sensor) == "checked_sensor"
    assert changes_by(adam, "sensor-move", sensor, place=ada.chair.room.places.get(kind="bed").pk) == "moved_sensor"
    assert changes_by(adam, "sensor-pair", sensor) == "unpaired_sensor"
    assert changes_by(adam, "sensor-retire", sensor) == "retired_sensor"

    assert changes_by(adam, "screen-add", name="Hall", units=[ward.unit.pk]) == "offered_screen_code"
    assert changes_by(adam, "screen", Screen.objects.get().pk, name="Stairs", units=[ward.unit.pk]) == "changed_screen"
    assert changes_by(adam, "screen-remove", Screen.objects.get().pk) == "removed_screen"

    assert changes_by(adam, "target-add", name="Desk", channel="email", address="d@home.test", level=1) == "set_target"
    assert changes_by(adam, "target-remove", Target.objects.get().pk) == "removed_target"
    details = " ".join(Entry.objects.values_list("detail", flat=True))
    assert [name for name in ("Harbo", "New", "Hall", "Stairs", "Desk") if name in details] == []

    assert changes_by(adam, "invite", name="Gita", username="gita", everywhere="clinician") == "invited issued_link"
    assert changes_by(adam, "person", cara, name="Cara", username="cara", everywhere="caregiver") == "changed_staff"
    assert changes_by(adam, "person-unlock", cara) == "unlocked"
    assert changes_by(adam, "person-remove-app", cara) == "removed_second_factor"


def test_a_change_made_without_a_page_is_logged_too(ward, ada):
    before = latest_entry()
    rename(ward.unit, "Orchard")
    retire_sensor(ada.agent.sensor)
    assert list(Entry.objects.filter(pk__gt=before).order_by("pk").values_list("user", "action", "detail")) == [
        (None, "changed_building", f"unit #{ward.unit.pk}"),
        (None, "retired_sensor", f"sensor #{ada.agent.sensor.pk}"),
    ]


def test_striking_out_an_open_alert_does_not_betray_it(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.wait(minutes=1)
    ward.caregiver.confirms("strike-out", ada.pk, start=local(minutes=10), end=local())
    assert ada.open_alert() is None
    assert [action for _name, action in found(ward.administrator, resident=ada.pk)] == [
        "struck_out",
        "viewed_paperwork",
    ]
