from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from harness.data import FRONTAL_POSES, real_faces
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.faces.inspection import inspect
from recognition.faces.pose import HEAD_CENTRE_MM
from recognition.faces.turning import ANY_WAY_UP, quarter_of, turned
from recognition.files.clips import read_clips
from recognition.simulation.bodies import Posture
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, film

STILL = Shot(sensor=SENSOR_MODELS["d415-vga"], frames=1)


def test_real_nose_tips_are_found_within_five_pixels(finder, shared_data):
    pictures = real_faces()

    def is_found(picture):
        noses = [picture.clip.intrinsics.project(face.origin_mm) for face in finder.survey(picture.clip).faces]
        return bool(noses) and np.linalg.norm(noses[0] - picture.landmarks_px("nose")) <= 5

    found = np.array([is_found(picture) for picture in pictures])
    assert found[[picture.pose in FRONTAL_POSES for picture in pictures]].mean() >= 0.95
    assert found.mean() >= 0.8


def test_real_rooms_have_the_right_number_of_people(finder, shared_data):
    rooms = [*shared_data.glob("rooms/*.png"), *shared_data.glob("rooms/*.tiff")]
    people = {path.stem: finder.survey(next(read_clips(path, sensor="kinect1"))).people for path in rooms}
    assert len(people) == 10
    assert {name: count for name, count in people.items() if count} == {"person": 1, "five_people": 5}


def test_a_real_person_at_the_edge_of_the_picture_counts_however_the_sensor_is_mounted(finder, shared_data):
    upright = [next(read_clips(path)) for path in shared_data.glob("kinect2-pgm/*.pgm")]
    clips = [turned(clip, quarters) for clip in upright for quarters in ANY_WAY_UP]
    assert [finder.survey(clip).people > 1 for clip in clips] == [True] * 24
    assert [inspect(finder, clip).status for clip in clips] == ["several_people"] * 24


def test_a_visitor_whose_hair_returns_no_depth_is_counted_in_a_checked_room(finder, elder, rng):
    alone = film(rng, elder, replace(STILL, clutter=0)).clip
    take = film(rng, elder, replace(STILL, distance_mm=1500, posture=Posture.STANDING, yaw=180, clutter=0))
    visitor_mm, camera = take.clip.frames_mm[0], take.clip.intrinsics
    points_mm = camera.unproject(np.stack(np.indices(visitor_mm.shape)[::-1], -1), visitor_mm)
    is_hair = np.linalg.norm(points_mm - take.pose.apply(HEAD_CENTRE_MM), axis=-1) < 150
    both_mm = np.hstack([np.where(is_hair, 0, visitor_mm), alone.frames_mm[0]])
    both = Clip(both_mm[None], replace(camera, cx=640))
    assert (finder.survey(both).people, finder.survey(both, false_heads=()).people) == (1, 2)


@pytest.mark.parametrize("distance_mm", [500, 1000, 2000])
@pytest.mark.parametrize(("posture", "roll"), [(Posture.SEATED, 0), (Posture.LYING, 0), (Posture.LYING, -80)])
def test_a_face_is_found_seated_or_lying_near_or_far(finder, elder, rng, distance_mm, posture, roll):
    take = film(rng, elder, replace(STILL, distance_mm=distance_mm, posture=posture, roll=roll, yaw=15, clutter=0))
    survey = finder.survey(take.clip)
    assert survey.people == 1
    assert np.linalg.norm(survey.faces[0].origin_mm - take.pose.origin_mm) < 15


def test_the_back_of_a_head_is_a_person_without_a_face(finder, studio, rng):
    from_behind = replace(STILL, yaw=180, posture=Posture.STANDING)
    surveys = [finder.survey(film(rng, studio.person(HELD_OUT + n), from_behind).clip) for n in range(6)]
    assert [(survey.people, survey.faces) for survey in surveys] == [(1, ())] * 6


def test_a_visitor_who_appears_in_the_last_frame_alone_is_counted(finder, elder, rng):
    alone = film(rng, elder, replace(STILL, frames=10, clutter=0)).clip
    visitor_mm = film(rng, elder, replace(STILL, distance_mm=1300, posture=Posture.STANDING, yaw=90, clutter=0))
    visitor_mm = np.roll(visitor_mm.clip.frames_mm[0], 230, axis=1)
    frames_mm = alone.frames_mm.copy()
    np.copyto(frames_mm[-1], visitor_mm, where=(visitor_mm > 0) & (visitor_mm < np.minimum(frames_mm[-1], 1700)))
    assert finder.survey(alone).people == 1
    assert finder.survey(Clip(frames_mm, alone.intrinsics)).people == 2


def test_one_person_who_moves_quickly_is_not_two(finder, elder, rng):
    still = film(rng, elder, replace(STILL, posture=Posture.STANDING, clutter=0)).clip
    frames_mm = np.stack([np.roll(still.frames_mm[0], 25 * step, axis=1) for step in range(-4, 6)])
    assert finder.survey(Clip(frames_mm, still.intrinsics)).people == 1


def test_a_crop_is_upright_however_the_sensor_is_mounted(finder, elder, rng):
    clip = film(rng, elder, STILL).clip
    for mounted in (turned(clip, quarters) for quarters in ANY_WAY_UP):
        [face] = finder.survey(finder.survey(mounted).crop(mounted), quick=True).faces
        assert quarter_of(face.rotation[:, 1]) == 0


def test_a_crop_keeps_the_face_in_place_and_drops_the_room(finder, elder, rng):
    take = film(rng, elder, Shot(distance_mm=550, frames=2))
    crop = finder.survey(take.clip).crop(take.clip)
    assert crop.frames_mm.size < take.clip.frames_mm.size / 30
    assert crop.frames_mm.max() < 900
    assert np.linalg.norm(finder.survey(crop).faces[0].origin_mm - take.pose.origin_mm) < 10


@given(arrays(np.uint16, array_shapes(min_dims=3, max_dims=3, max_side=9)), st.floats(50, 3000))
def test_scraps_of_any_shape_hold_no_face(finder, frames_mm, focal_px):
    assert finder.survey(Clip(frames_mm, Intrinsics.centred(focal_px, frames_mm.shape))).faces == ()
