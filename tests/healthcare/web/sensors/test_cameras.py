from dataclasses import replace

import pytest

from healthcare.audit.models import Action, Entry
from healthcare.residents.resting import resting_face_of
from healthcare.sensors.services import move_sensor, retire_sensor
from healthcare.web.sensors.presenters import equipment
from tests.healthcare.story import Agent, clip_of

D415 = {"feed": "realsense", "model": "RealSense D415", "serial": "0042", "firmware": "5.16.0.1", "usb": "3.2"}
PIPE = {"feed": "pipe", "model": "kinect1", "focal_px": 525, "depth_scale_mm": 1}
REPLAY = {"feed": "replay"}


def test_sensors_shows_the_camera_and_what_is_wrong_with_it(ward, ada, monkeypatch):
    monkeypatch.setattr(equipment, "version", lambda name: "7.10.0")
    ada.agent.greets(**D415, agent_version="7.10.0")
    ada.agent.greets(agent_version="7.10.0")  # Just after a restart, it has not opened the camera yet.
    fine = ward.administrator.sees("sensors")
    assert "7.10.0 RealSense D415 Firmware 5.16.0.1 · USB 3.2" in fine
    assert ("Slow USB" in fine, "needs an update" in fine) == (False, False)

    ada.agent.greets(**D415 | {"usb": "2.1"}, agent_version="7.9.0")
    assert "Slow USB Agent needs an update" in ward.administrator.sees("sensors")
    assert "Use a USB 3 port" in ward.administrator.sees("sensor", ada.agent.sensor.pk)
    assert not equipment.is_older_than_the_server("home-made")


def test_a_replay_is_shown_as_one_until_a_live_agent_takes_over(ward, ada):
    ada.shows("happy", minutes=1)
    ada.agent.greets(**REPLAY)
    assert "No lasting distress Replayed files, not live" in ward.caregiver.sees("ward")
    assert "It does not see the room" in ward.administrator.sees("sensor", ada.agent.sensor.pk)
    ada.shows("happy", seconds=10)
    assert "Replayed" not in ward.caregiver.sees("ward")


@pytest.mark.parametrize(
    ("before", "after", "is_another"),
    [
        (PIPE, PIPE | {"model": "d415", "focal_px": 625}, True),
        (PIPE, PIPE | {"focal_px": 1050}, True),
        (PIPE, PIPE | {"depth_scale_mm": 0.25}, True),
        (PIPE, PIPE | {"model": "", "focal_px": 533}, False),
        (PIPE, PIPE | {"model": "kinect1-raw", "focal_px": 571}, True),
        (D415, D415 | {"serial": "0043"}, True),
        (D415, D415 | {"firmware": "5.17", "usb": "2.1"}, False),
        (REPLAY, D415, True),
        (PIPE | REPLAY, REPLAY, False),
    ],
)
def test_another_camera_needs_a_new_resting_face(ward, ada, before, after, is_another):
    ada.agent.greets(**before)
    assert resting_face_of(ada.pk)
    ada.agent.greets(**after)
    assert (resting_face_of(ada.pk) is None) == is_another
    assert Entry.objects.filter(action=Action.CHANGED_CAMERA, resident_id=ada.pk).count() == is_another


@pytest.mark.parametrize(("sensor_px", "is_another"), [(525, False), (625, True)])
def test_the_camera_of_a_released_agent_is_known_from_its_shrunken_clips(ward, ada, sensor_px, is_another):
    clip = clip_of("happy")
    ada.agent.sends(replace(clip, intrinsics=replace(clip.intrinsics, fx=525 / 2)))
    ada.agent.greets(**PIPE | {"focal_px": sensor_px})
    ada.shows("happy", seconds=20)
    assert ("Needs a resting face" in ward.caregiver.sees("ward")) == is_another
    assert ("The camera changed on" in ward.caregiver.sees("resting-face", ada.pk)) == is_another


def test_a_second_sensor_keeps_the_resting_face_and_a_replacement_does_not(ward, ada):
    ada.agent.greets(**PIPE)
    ada.add_bed_sensor().greets(**D415)
    assert resting_face_of(ada.pk)
    ward.wait(seconds=10)
    retire_sensor(ada.agent.sensor)
    Agent(ada.chair, None).greets(**D415 | {"serial": "0043"})
    assert not resting_face_of(ada.pk)


def test_an_update_a_rollback_and_a_clip_that_waited_keep_the_resting_face(ward, ada):
    for _ in range(2):
        ada.shows("happy", seconds=10)  # As release 0.1.0 does, and an agent that has not opened its camera yet.
        ada.agent.greets(**D415)
        ada.agent.sends("happy", minutes=5)
    assert resting_face_of(ada.pk)
    assert not Entry.objects.filter(action=Action.CHANGED_CAMERA).exists()


@pytest.mark.parametrize(("hours", "is_kept"), [(1, False), (48, True)])
def test_an_update_long_after_a_sensor_was_moved_keeps_the_resting_face(ward, ada, hours, is_kept):
    move_sensor(ada.agent.sensor, ward.spare_chair()[0])
    successor = Agent(ada.chair, None)
    ward.wait(hours=hours)
    ada.agent.greets(**D415)
    successor.greets(**D415 | {"serial": "0043"})
    assert bool(resting_face_of(ada.pk)) == is_kept


def test_putting_right_a_new_bed_sensor_keeps_the_face_that_the_chair_took(ward, ada):
    bed = Agent(ada.chair.room.places.get(kind="bed"), None)
    bed.greets(**PIPE)
    bed.greets(**PIPE | {"model": "d415", "focal_px": 625})
    assert resting_face_of(ada.pk)
