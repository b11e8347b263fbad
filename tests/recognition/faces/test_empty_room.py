"""A real room in which, from a sensor on its side, two things pass for heads."""

from datetime import UTC, datetime
from uuid import uuid4

import numpy as np
import pytest

from devices import wire
from recognition.clip import Clip
from recognition.faces.empty_room import learn
from recognition.faces.false_heads import FalseHead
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
