"""What a family may ask: who has seen their relative, and what is left after an erasure."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import IntegrityError, connection

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action, Entry
from healthcare.delivery.models import Target
from healthcare.home.services import add_unit
from healthcare.sensors.models import Sensor
from healthcare.workflows.services import discharge, erase
from tests.healthcare.story import local

LOOKS = (Action.VIEWED_WARD, Action.VIEWED_HANDOVER, Action.VIEWED_TRENDS)


def who_saw(person, asked_by):
    lines = asked_by.get("audit", resident=person.pk).context["lines"]
    return [(line.who, line.entry.action) for line in reversed(lines) if line.entry.action in LOOKS]


def test_looks_at_the_ward_the_handover_and_trends_are_found_with_the_resident(ward, ada):
    harbour = add_unit("Harbour")
    ward.hire("Far", Role.CAREGIVER, harbour).get("ward")
    ward.caregiver.get("ward")
    ward.caregiver.get("handover")
    ward.clinician.get("trends")
    seen = [("Cara", "viewed_ward"), ("Cara", "viewed_handover"), ("Clive", "viewed_trends")]
    assert who_saw(ada, ward.administrator) == who_saw(ada, ward.hire("Near", Role.ADMINISTRATOR)) == seen
    assert "Cara Viewed the ward Everyone in Garden" in ward.administrator.sees("audit", resident=ada.pk)
    assert ward.hire("Farther", Role.ADMINISTRATOR, harbour).get("audit").context["lines"] == []


def test_a_ward_that_stays_open_is_logged_once_an_hour_and_never_for_each_poll(ward, ada):
    ward.caregiver.get("ward")
    for _ in range(4):
        ward.wait(minutes=20)
        ward.caregiver.get("ward-live")
    assert who_saw(ada, ward.administrator) == [("Cara", "viewed_ward")] * 2


def test_looks_follow_a_move_from_when_it_was_recorded_and_not_from_its_date(ward, ada):
    harbour = add_unit("Harbour")
    ward.admit("Bo"), ward.admit("Cy", room=ward.spare_chair(harbour)[0].room)
    early, late = (ward.hire(name, Role.CAREGIVER, harbour) for name in ("Early", "Late"))
    ward.caregiver.get("ward"), early.get("ward")
    ward.wait(minutes=10)
    ward.administrator.post("move", ada.pk, berth=ward.spare_chair(harbour)[0].pk, since=local(hours=1))
    ward.wait(minutes=10)
    ward.clinician.get("ward"), late.get("ward")
    assert who_saw(ada, ward.administrator) == [("Cara", "viewed_ward"), ("Late", "viewed_ward")]


def test_a_handover_that_shows_someone_who_has_left_is_found_with_them(ward, ada):
    discharge(ada.resident, by=ward.administrator.user)
    ward.wait(minutes=10)
    ward.caregiver.get("ward"), ward.caregiver.get("handover")
    assert who_saw(ada, ward.administrator) == [("Cara", "viewed_handover")]


def test_two_residents_of_one_name_are_told_apart(ward, ada):
    other = ward.admit("Ada Berg")
    log = ward.administrator.sees("audit")
    assert f"Ada Berg (Garden, room 1, resident {ada.pk})" in log
    assert f"Recorded a consent Ada Berg (Garden, room 2, resident {other.pk})" in log


def test_a_units_administrators_see_its_erasures_and_others_do_not(ward, ada):
    near, colleague = (ward.hire(name, Role.ADMINISTRATOR) for name in ("Near", "Colleague"))
    erase(ada.resident, by=near.user)
    for staff in (near, colleague):
        assert f"Near Erased Erased resident {ada.pk}" in staff.sees("audit", resident=ada.pk)
    assert "Erased" not in ward.hire("Far", Role.ADMINISTRATOR, add_unit("Harbour")).sees("audit")


def test_a_residents_name_on_a_sensor_goes_with_an_erasure(ward, ada):
    theirs, elsewhere = ada.agent.sensor.pk, ward.spare_chair()[1].sensor.pk
    ward.administrator.post("sensor-rename", theirs, name="Ada's chair")
    ward.administrator.post("sensor-rename", elsewhere, name="Berg wing")
    assert f"Registered a sensor Ada's chair (sensor {theirs})" in ward.administrator.sees("audit")
    erase(ada.resident, by=ward.administrator.user)
    assert "Ada" not in f"{list(Entry.objects.values())} {list(Sensor.objects.values())}"
    assert Sensor.objects.get(pk=elsewhere).name == "Berg wing"


def test_the_upgrade_numbers_stored_names_logs_itself_and_puts_the_triggers_back(ward, ada):
    sensor, unit, room = ada.agent.sensor, f"unit #{ward.unit.pk}", f"room #{ada.chair.room_id}"
    phone = Target.objects.create(name="Ada (own)", channel="email", address="a@home.test", level=1)
    stored = {
        (Action.MOVED_SENSOR, sensor.name): f"sensor #{sensor.pk}",
        (Action.SET_TARGET, "Ada (own) (email)"): f"target #{phone.pk}",
        (Action.REMOVED_SCREEN, "By Ada's door"): "",
        (Action.CHANGED_BUILDING, "+ Garden: Ada's, 1"): f"+ {unit}, {room}",
        (Action.CHANGED_BUILDING, "+ Garden: Room 1, bed B"): f"+ {unit}, {room}",
        (Action.CHANGED_BUILDING, "Garden: Ada's → 1"): f"{unit}, {room}",
        (Action.CHANGED_BUILDING, "Ada → Garden"): unit,
        (Action.CHANGED_BUILDING, "- Ada"): "-",
        (Action.UNLOCKED, "cara"): "cara",
    }
    before = Entry.objects.latest("pk").pk
    for action, detail in stored:
        audit.record(None, action, detail=detail)
    with connection.schema_editor() as editor:
        import_module("healthcare.audit.migrations.0002_units_and_numbers").number_things(apps, editor)
    *mended, last = Entry.objects.filter(pk__gt=before).order_by("pk")
    assert ([entry.detail for entry in mended], last.action) == (list(stored.values()), Action.NUMBERED_THE_LOG)
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.update(detail="")
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.all().delete()
