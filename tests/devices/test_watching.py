from datetime import timedelta

import pytest

from devices.wire import Span, Zone
from tests.devices.room import Room, View


def test_the_sensor_is_not_read_before_the_server_permits_it(tmp_path):
    room = Room(tmp_path)
    assert room.run(seconds=10) == ["not_watching"]
    assert room.captures == 0


def test_each_cycle_is_one_request_with_the_head_alone(room):
    assert room.run(minutes=1) == ["face"] * 6
    assert room.received[-1][1].frames_mm.shape == (10, 16, 12)
    assert list(room.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("view", "sight"), [(View(0, ()), "nobody"), (View(1, ()), "face_not_visible"), (View(2), "several_people")]
)
def test_with_nothing_to_read_only_the_reason_is_sent(room, view, sight):
    room.view = view
    assert room.run(seconds=10) == [sight]
    assert room.received[-1][1] is None


def test_no_clip_leaves_for_two_minutes_after_company(room):
    room.view = View(people=2)
    room.run(seconds=10)
    room.view = View()
    assert room.run(minutes=2, seconds=10) == ["several_people"] * 12 + ["face"]


@pytest.mark.parametrize("clock_error", [timedelta(0), timedelta(days=-400)])
def test_a_restart_neither_ends_the_hold_back_nor_makes_it_endless(room, clock_error):
    room.view = View(people=2)
    room.run(seconds=10)
    room.view, room.clock_error = View(), clock_error
    room.restart()
    assert "face" not in room.run(minutes=2)
    assert room.run(seconds=30)[-1] == "face"


def test_a_sensor_fault_is_reported_until_it_passes(room):
    room.unplugged = True
    assert room.run(seconds=20) == ["sensor_fault"] * 2
    room.unplugged = False
    assert room.run(seconds=10) == ["face"]


def test_a_scene_that_breaks_the_finder_is_a_fault_and_not_the_end(room, caplog):
    room.view = View(people=None)
    assert room.run(seconds=20) == ["sensor_fault"] * 2
    assert caplog.text.count("Traceback") == 1


@pytest.mark.parametrize("clock_error", [timedelta(0), timedelta(days=-20_000)])
def test_a_pause_is_kept_whatever_the_rooms_clock_says(tmp_path, clock_error):
    room = Room(tmp_path)
    room.clock_error = clock_error
    room.pauses = [Span(start=room.now + timedelta(seconds=20), end=room.now + timedelta(seconds=40))]
    assert room.run(seconds=50) == ["not_watching", "face", "not_watching", "not_watching", "face"]
    assert room.captures == 2


def test_an_agent_that_cannot_renew_its_permission_stops_within_the_hour(room):
    room.server_answers(503)
    room.run(hours=1, minutes=10)
    assert room.captures == 359


def test_withdrawal_stops_capture_and_discards_what_waits(room):
    room.server_answers(503)
    room.run(minutes=5)
    room.consent = False
    room.server_recovers()
    assert room.run(minutes=2).count("face") == 0
    assert list(room.folder.iterdir()) == []


def test_clips_from_a_pause_that_the_room_heard_of_late_are_not_sent(room):
    room.server_answers(503)
    room.pauses = [Span(start=room.now + timedelta(minutes=1), end=room.now + timedelta(minutes=4))]
    room.run(minutes=5)
    room.server_recovers()
    assert room.run(minutes=2).count("face") == 6 * (7 - 3)


def test_a_revoked_token_stops_capture(room):
    room.server_answers(401, json={"detail": "Unknown token."})
    room.run(minutes=5)
    assert room.captures == 1
    assert "Unknown token" in room.agent.trouble


def test_after_an_outage_not_even_the_newest_clip_leaves_from_inside_a_pause(room):
    room.server_answers(503)
    room.pauses = [Span(start=room.now + timedelta(minutes=1), end=room.now + timedelta(hours=1))]
    room.run(minutes=5)
    room.server_recovers()
    assert room.run(minutes=2).count("face") == 6


def test_a_pause_reaches_a_connected_room_in_one_cycle(room):
    room.pauses = [Span(start=room.now, end=room.now + timedelta(hours=1))]
    room.run(minutes=1)
    assert room.captures == 1


def test_during_a_placement_check_numbers_leave_the_room_and_no_clip(room):
    room.terms = {"check_wanted": True}
    room.run(seconds=10)
    assert room.run(seconds=20) == ["not_watching"] * 2
    assert (room.requests[-1].check.advice, room.received[-1][1]) == ("good", None)
    room.server_answers(503)
    room.run(minutes=5)
    assert room.captures == 4


def test_what_is_outside_the_zone_never_leaves(room):
    room.terms = {"zone": Zone(left_percent=25)}
    room.run(seconds=20)
    assert room.received[-1][1].frames_mm[0, 0].tolist() == [0] * 8 + [900] * 4


def test_a_backlog_does_not_hide_a_present_fault(room):
    room.server_answers(503)
    room.run(seconds=10)
    room.server_recovers()
    room.unplugged = True
    room.run(seconds=10)
    last = room.requests[-1]
    assert (last.sight, last.health.sight, last.health.fault) == ("face", "sensor_fault", "unplugged")
