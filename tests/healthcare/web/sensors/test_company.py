"""Things that pass for heads, and rooms that report company for hours."""

from datetime import timedelta

from django.utils import timezone

from devices import wire
from devices.wire import Sight
from healthcare.faults import detection
from healthcare.faults.models import Fault
from healthcare.sensors.models import Sensor
from healthcare.web.sensors.presenters.placement import FINDINGS, MOUNTINGS
from recognition.faces.false_heads import FalseHead

LAMP = FalseHead(centre_mm=(400, -100, 1900), box_mm=(-90, -110, -95, 90, 120, -20))
LEARNT = wire.Check(advice="nobody", people=0, finding="room_learnt", false_heads=[LAMP])
FOR_HOURS = "Someone else there for hours"


def has_company(ward, resident, **duration):
    """Only the first and the last report travel the whole path."""
    resident.shows(Sight.SEVERAL_PEOPLE, seconds=10)
    ward.wait(**duration)
    Sensor.objects.update(last_contact_at=timezone.now() - timedelta(seconds=30))
    resident.shows(Sight.SEVERAL_PEOPLE, seconds=10)


def test_an_empty_room_is_learnt_once_nobody_is_in_view_and_forgotten_at_a_move(ward, ada):
    sensor = ada.agent.sensor.pk
    assert "The empty room has not been checked" in ward.administrator.sees("sensor", sensor)
    assert ada.agent.greets().false_heads is None

    ward.administrator.post("sensor-check", sensor, empty="")
    permission = ada.agent.greets(wire.Check(advice="nobody", people=1, finding="room_not_empty"))
    assert (permission.room_is_empty, permission.false_heads) == (True, None)
    assert "nothing was learnt" in ward.administrator.sees("sensor-live", sensor)

    permission = ada.agent.greets(LEARNT)
    assert (permission.check_wanted, permission.room_is_empty, permission.false_heads) == (False, False, (LAMP,))
    assert "The empty room is learnt" in ward.administrator.sees("sensor-live", sensor)

    ward.administrator.post("sensor-check", sensor, empty="")
    assert "The empty room is learnt" not in ward.administrator.sees("sensor-live", sensor)

    ward.administrator.post("sensor-check", sensor)
    permission = ada.agent.greets(wire.Check(advice="good", people=1, mounting="upside_down"))
    assert (permission.check_wanted, permission.room_is_empty, permission.false_heads) == (True, False, (LAMP,))
    assert "The sensor is upside down" in ward.administrator.sees("sensor-live", sensor)

    ward.administrator.post("sensor-move", sensor, place=ward.admit("Bo", sensor=False).chair.pk)
    assert ada.agent.greets().false_heads is None


def test_hours_of_company_show_on_the_ward_and_on_sensors_until_the_resident_is_alone(ward, ada):
    has_company(ward, ada, hours=2, minutes=55)
    assert "Someone else is there" in ward.caregiver.sees("ward")
    has_company(ward, ada, minutes=5)
    assert f"{FOR_HOURS} Since 10:00" in ward.caregiver.sees("ward")
    assert FOR_HOURS in ward.administrator.sees("sensors")
    assert "more than one person since 12 Jan, 10:00" in ward.administrator.sees("sensor", ada.agent.sensor.pk)
    ada.shows("neutral", seconds=10)
    assert FOR_HOURS not in ward.caregiver.sees("ward") + ward.administrator.sees("sensors")


def test_the_hours_in_which_a_sensor_was_silent_are_not_company(ward, ada):
    ada.shows(Sight.SEVERAL_PEOPLE, seconds=10)
    ward.wait(hours=4)
    assert "Sensor is silent" in ward.caregiver.sees("ward")
    ada.shows(Sight.SEVERAL_PEOPLE, seconds=10)
    assert "Someone else is there" in ward.caregiver.sees("ward")


def test_a_vigil_of_over_a_day_is_no_fault_and_so_calls_no_phone(ward, ada):
    unseen, at_the_bed = ward.admit("Bo"), ada.add_bed_sensor()
    has_company(ward, ada, hours=25)
    at_the_bed.sends(Sight.NOBODY)
    unseen.shows(Sight.NOBODY, seconds=10)
    detection.look_for_faults()
    assert [fault.room for fault in Fault.objects.exclude(room=None)] == [unseen.chair.room]


def test_every_finding_and_mounting_has_words():
    assert (set(FINDINGS), set(MOUNTINGS)) == (set(wire.Finding), set(wire.Mounting))
