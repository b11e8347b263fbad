"""Each sensor here has an agent of its own, which knows nothing of what the others see."""

from devices.wire import Sight
from healthcare.sensors.services import move_sensor


def test_no_clip_of_a_room_is_kept_while_another_of_its_sensors_has_company(ward, ada):
    mate, next_door = ward.admit("Bo", room=ada.chair.room), ward.admit("Cy")
    for sight in (Sight.SEVERAL_PEOPLE, Sight.SEVERAL_PEOPLE, Sight.FACE_NOT_VISIBLE):
        ada.agent.sends(sight)
        ward.wait(seconds=10)
        mate.agent.sends("sad")
        assert bool(ward.stored_clips()) == (sight is Sight.FACE_NOT_VISIBLE)
        next_door.agent.sends("sad")
        ward.work()
    assert mate.observed() == ["several_people", "several_people", "sad"]
    assert next_door.observed() == ["sad"] * 3


def test_the_wait_lasts_two_minutes_after_both_have_left_that_sensors_view(ward, ada):
    at_the_bed = ada.add_bed_sensor()
    for sight in (Sight.SEVERAL_PEOPLE, Sight.SEVERAL_PEOPLE, Sight.NOBODY):
        ward.wait(seconds=10)
        at_the_bed.sends(sight)
    ward.wait(seconds=110)
    ada.shows("sad", seconds=20)
    assert ada.observed()[-2:] == ["several_people", "sad"]


def test_a_spooled_clip_from_before_the_company_is_read(ward, ada):
    ada.add_bed_sensor().sends(Sight.SEVERAL_PEOPLE)
    ada.agent.sends("sad", minutes=5)
    ward.work()
    assert ada.observed() == ["sad", "several_people"]


def test_a_sensor_that_is_moved_does_not_bring_its_company_along(ward, ada):
    bo = ward.admit("Bo")
    bo.agent.sends(Sight.SEVERAL_PEOPLE)
    ward.wait(seconds=10)
    move_sensor(bo.agent.sensor, ada.chair)
    ada.shows("sad", seconds=10)
    assert ada.observed() == ["sad"]
