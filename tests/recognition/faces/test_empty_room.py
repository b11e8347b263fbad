"""A real room in which, from a sensor on its side, two things pass for heads."""

from datetime import UTC, datetime
from uuid import uuid4

import numpy as np
import pytest

from devices import wire
from recognition.clip import Clip
from recognition.faces.dark_heads import may_be_a_shadow
from recognition.faces.empty_room import learn
from recognition.faces.false_heads import FalseHead
from recognition.faces.heads import Head
from recognition.faces.pose import HEAD_CENTRE_MM, Pose
from recognition.faces.turning import turned
from recognition.files.clips import read_clips
from recognition.simulation.bodies import Posture
from recognition.simulation.mesh import join
from recognition.simulation.sensors import SENSOR_MODELS, draw
from recognition.simulation.studio import Shot, act_out, beneath, facing, film


@pytest.fixture(scope="module")
def room(shared_data):
    return turned(next(read_clips(shared_data / "rooms/capture0001.png", sensor="kinect1")), 1)


@pytest.fixture(scope="module")
def learnt(finder, room):
    return learn(finder, room)


def test_things_that_were_learnt_are_not_counted_through_noise_and_drift(finder, room, learnt, rng):
    later_mm = room.frames_mm * rng.normal(1.003, 0.001, room.frames_mm.shape)
    later = Clip(later_mm.astype(np.uint16), room.intrinsics)
    assert (finder.survey(later).people > 0, finder.survey(later, learnt).people) == (True, 0)


@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_a_still_person_at_a_learnt_spot_is_counted(finder, room, learnt, elder, rng, yaw):
    thing, camera = learnt[0], room.intrinsics
    centre_mm = np.array(thing.centre_mm, float)
    rotation = facing(centre_mm, yaw, 0, 0).rotation
    pose = Pose(rotation, centre_mm - rotation @ HEAD_CENTRE_MM)
    person = join([beneath(rng, pose, Posture.STANDING), *act_out(rng, elder, Shot(frames=1), pose).heads])
    frame_mm = (1 / np.maximum(draw(person, camera, room.frames_mm.shape[1:])[0], 1 / 4000)).astype(np.uint16)
    assert thing.explains(centre_mm, room.frames_mm[0], camera)
    assert not thing.explains(centre_mm, frame_mm, camera)
    assert finder.survey(Clip(frame_mm[None], camera), learnt).people == 1


def test_a_thing_may_be_hidden_from_one_side_but_never_grow(room):
    camera, centre_mm = room.intrinsics, np.array([0, 0, 1050.0])
    column, row = camera.project(centre_mm).astype(int)

    def board(right_px):
        frame_mm = np.full_like(room.frames_mm[0], 3000)
        frame_mm[row - 30 : row + 30, column - 30 : column + right_px] = 1000
        return frame_mm

    thing = FalseHead.measure(board(30)[None], camera, centre_mm)
    verdicts = [[thing.explains(centre_mm, board(px), camera, hidden_sides=n) for px in (10, 30, 50)] for n in (0, 1)]
    assert verdicts == [[False, True, False], [True, True, False]]


def test_a_plain_head_must_fit_a_learnt_thing_closely_to_be_taken_for_it(finder, elder, rng, monkeypatch):
    monkeypatch.setattr("recognition.faces.search.SURELY_A_PERSON", np.inf)  # Or this head would count in any case.
    clip = film(rng, elder, Shot(sensor=SENSOR_MODELS["kinect2"], distance_mm=2600, yaw=110, frames=1)).clip
    head = finder.likenesses(clip)[0]
    same = FalseHead.measure(clip.frames_mm, clip.intrinsics, head.centre_mm)
    nearly = FalseHead(centre_mm=same.centre_mm, box_mm=[side_mm + 15 for side_mm in same.box_mm])
    assert nearly.explains(head.centre_mm, clip.frames_mm[0], clip.intrinsics)
    assert [finder.survey(clip, [thing]).people for thing in (same, nearly)] == [0, 1]


@pytest.mark.parametrize(("beside_mm", "is_a_shadow"), [(800, True), (2600, False), (0, False)])
def test_a_hole_may_be_a_shadow_only_beside_something_much_nearer(room, beside_mm, is_a_shadow):
    frame_mm, middle = np.full_like(room.frames_mm[0], 4000), round(room.intrinsics.cx)
    frame_mm[:, middle - 15 : middle + 15], frame_mm[:, middle + 15 :] = 0, beside_mm
    assert may_be_a_shadow(frame_mm, room.intrinsics, np.array([0, 0, 2800.0])) == is_a_shadow


def test_the_bedding_is_the_residents_own_down_to_the_feet_but_the_bedside_is_not():
    lying = Head(10, np.array([0, 0, 1500.0]), None, up=np.array([1.0, 0, 0]), seen_at=1)
    offsets_mm = np.array([(-1300, 100, 0), (-1300, 600, 0), (-2000, 0, 0), (400, 0, 0)])
    assert lying.has_body_at(lying.centre_mm + offsets_mm).tolist() == [True, False, False, False]


def test_the_holes_of_a_real_office_are_no_company_before_its_check_or_after(finder, shared_data, elder, rng):
    office = next(read_clips(shared_data / "rooms/office1.png", sensor="kinect1"))
    near_mm = film(rng, elder, Shot(sensor=SENSOR_MODELS["kinect1"], distance_mm=800, frames=1)).clip.frames_mm
    seated = Clip(np.where((near_mm > 0) & (near_mm < 1400), near_mm, office.frames_mm), office.intrinsics)
    assert finder.survey(seated, false_heads=()).people > 1
    assert (finder.survey(seated).people, finder.survey(seated, learn(finder, office)).people) == (1, 1)


def test_what_leaves_during_the_clip_is_taken_for_a_person_and_nothing_is_learnt(finder, room):
    frames_mm = np.concatenate([room.frames_mm, np.full_like(room.frames_mm, 4000)])
    assert learn(finder, Clip(frames_mm, room.intrinsics)) is None


def test_all_that_is_kept_is_nine_numbers_a_thing_and_the_most_fit_in_a_report():
    widest, now = FalseHead(centre_mm=[-4500] * 3, box_mm=[-300] * 6), datetime(2027, 3, 1, tzinfo=UTC)
    assert sum(map(len, widest.model_dump().values())) == 9
    check = wire.Check(advice="nobody", people=0, finding="room_learnt", false_heads=[widest] * widest.MAX_IN_A_ROOM)
    report = wire.Report(id=uuid4(), captured_at=now, sent_at=now, sight="not_watching", check=check)
    assert len(wire.join(report)) < wire.MAX_HEADER_BYTES - 1000  # The rest is for the agent's health.
