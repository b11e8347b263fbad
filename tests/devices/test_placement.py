from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices import placement, placement_cli
from devices.wire import Advice, Edge, Finding, Measures, Mounting, Permission, Zone
from devices.zone import within
from recognition.clip import Clip
from recognition.faces.finder import Finder
from recognition.faces.turning import turned
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film
from tests.devices.room import SCENE, START

WELL = Measures(distance_mm=900, face_px=110, turn_degrees=5, noise_mm=0.3, holes_percent=2)


@pytest.fixture(scope="module")
def finder():
    return Finder.load()


@pytest.fixture(scope="module")
def filmed(shared_data):
    person = Studio.open(shared_data / "ict-facekit", anny=False).person(HELD_OUT, elder=True)
    shot = Shot(sensor=SENSOR_MODELS["d415-vga"], frames=3, clutter=0)
    return lambda **changes: film(np.random.default_rng(1), person, replace(shot, **changes)).clip


def test_a_well_placed_sensor_is_measured_truly(finder, filmed):
    check = placement.check(finder, filmed(distance_mm=800))
    assert check.advice is Advice.GOOD
    assert (check.measures.distance_mm, check.measures.face_px) == pytest.approx((800, 125), rel=0.06)


@pytest.mark.parametrize(
    ("shot", "advice"),
    [
        ({"distance_mm": 1400}, Advice.MOVE_CLOSER),
        ({"distance_mm": 520}, Advice.MOVE_BACK),
        ({"yaw": 35}, Advice.MOVE_RIGHT),  # The face points to the right of the picture.
        ({"pitch": 35}, Advice.MOVE_DOWN),  # The face points down.
    ],
)
def test_the_verdict_says_what_to_move(finder, filmed, shot, advice):
    assert placement.check(finder, filmed(**shot)).advice is advice


def test_a_zone_between_the_listed_faces_leaves_out_the_room_mate(finder, filmed):
    one = filmed(distance_mm=900)
    two = Clip(np.concatenate([one.frames_mm] * 2, axis=2), replace(one.intrinsics, fx=625, cx=640))
    both = placement.check(finder, two)
    assert both.advice is Advice.SEVERAL_PEOPLE
    between = sum(spot.across_percent for spot in both.spots) // 2
    assert placement.check(finder, within(Zone(right_percent=between), two)).people == 1


def test_an_empty_view_is_told_from_a_blind_sensor(finder):
    assert placement.check(finder, SCENE).advice is Advice.NOBODY
    assert placement.check(finder, within(Zone(farthest_mm=800), deepcopy(SCENE))).advice is Advice.NO_DEPTH


@pytest.mark.parametrize(
    ("change", "advice"),
    [({"face_px": 59}, Advice.MOVE_CLOSER), ({"holes_percent": 30}, Advice.HOLES), ({"noise_mm": 1.1}, Advice.NOISY)],
)
def test_any_one_bad_measure_fails_the_check(change, advice):
    assert placement.advise(WELL.model_copy(update=change), Advice.MOVE_UP, at_the_edge=False) is advice


def test_every_verdict_has_words():
    assert set(placement_cli.ADVICE) == set(Advice)
    assert (set(placement_cli.FINDINGS), set(placement_cli.MOUNTINGS)) == (set(Finding), set(Mounting))


@given(st.integers(0, 100), st.integers(0, 100))
def test_a_zone_keeps_just_its_columns(left, right):
    clip = Clip(np.full((2, 3, 100), 900, np.uint16), SCENE.intrinsics)
    kept = within(Zone(left_percent=left, right_percent=right), clip).frames_mm
    assert np.flatnonzero(kept.all(axis=(0, 1))).tolist() == list(range(left, right))
    assert kept.sum() == 6 * 900 * max(0, right - left)


def test_aiming_names_the_edge_and_is_not_asked_of_a_head_in_the_middle_of_a_narrow_view(finder, filmed):
    clip = filmed(distance_mm=900)
    column, row = map(round, clip.intrinsics.project(finder.survey(clip).faces[0].origin_mm))

    def with_room(above, below, quarters=0):
        lens = replace(clip.intrinsics, cy=clip.intrinsics.cy - (row - above))
        narrow = Clip(clip.frames_mm[:, row - above : row + below].copy(), lens)
        return placement.check(finder, turned(narrow, quarters))

    high = with_room(above=85, below=210)
    assert (high.advice, high.spots[0].across_percent) == (Advice.AIM, pytest.approx(column / 6.4, abs=1))
    assert list(placement_cli.in_words(high))[-1] == "The head is near the top of the view. Tilt the sensor up."
    assert with_room(above=85, below=85).advice is Advice.GOOD
    assert [with_room(85, 210, quarters).edge for quarters in (1, 2)] == [None, Edge.TOP]


def test_the_check_says_which_way_up_the_sensor_is(finder, filmed):
    clip = filmed(distance_mm=800, frames=1)
    checks = [placement.check(finder, turned(clip, quarters)) for quarters in range(4)]
    assert [check.mounting for check in checks] == ["upright", "on_its_side", "upside_down", "on_its_side"]
    assert {check.advice for check in checks} == {Advice.GOOD}
    assert [check.measures.noise_mm for check in checks] == pytest.approx([checks[0].measures.noise_mm] * 4, rel=0.2)
    assert "The sensor is upside down" in " ".join(placement_cli.in_words(checks[2]))


def test_a_wrong_depth_unit_is_named_in_words_that_a_released_server_accepts(finder, filmed):
    clip = filmed(frames=1)
    check = placement.check(finder, Clip(clip.frames_mm * 4, clip.intrinsics))
    assert (check.advice, check.finding) == (Advice.FACE_HIDDEN, Finding.HEAD_TOO_LARGE)
    assert "--depth-scale-mm" in list(placement_cli.in_words(check))[-1]


def test_only_a_room_that_is_said_to_be_empty_and_is_so_is_learnt(finder, filmed):
    asked, said_empty = Permission(issued_at=START), Permission(issued_at=START, room_is_empty=True)
    assert placement.check_as_asked(finder, SCENE, asked).finding is None
    assert placement.check_as_asked(finder, SCENE, said_empty).finding is Finding.ROOM_LEARNT
    assert placement.check_as_asked(finder, filmed(frames=1), said_empty).finding is Finding.ROOM_NOT_EMPTY
    covered = Clip(0 * SCENE.frames_mm, SCENE.intrinsics)
    assert placement.check_as_asked(finder, covered, said_empty) == placement.check(finder, covered)
