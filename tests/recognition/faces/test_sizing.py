from dataclasses import replace

import numpy as np
import pytest

from recognition.clip import Clip
from recognition.faces.inspection import inspect
from recognition.files.clips import read_clips
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import Shot, film

STILL = Shot(sensor=SENSOR_MODELS["d415-vga"], frames=1, clutter=0)


@pytest.mark.parametrize(
    "camera", [{"focal_px": 260}, {"focal_px": 1100}, {"depth_scale_mm": 0.1}, {"depth_scale_mm": 4}]
)
def test_a_real_head_under_a_wrong_camera_or_unit_is_of_no_human_size(finder, shared_data, camera):
    seen = inspect(finder, next(read_clips(shared_data / "rooms/person.png", **{"focal_px": 525} | camera)))
    assert (seen.status, seen.reason) == ("unreadable", "no human size")


@pytest.mark.parametrize(("distance_mm", "blind_within_mm"), [(160, 0), (300, 450)])
def test_a_head_that_is_too_close_is_said_to_be(finder, elder, rng, distance_mm, blind_within_mm):
    clip = film(rng, elder, replace(STILL, distance_mm=distance_mm)).clip
    measured_mm = np.where(clip.frames_mm < blind_within_mm, 0, clip.frames_mm)
    assert inspect(finder, Clip(measured_mm, clip.intrinsics)).reason == "too close"


def test_no_thing_in_a_real_empty_room_is_a_head_of_another_size(finder, shared_data):
    rooms = shared_data.glob("rooms/[cmo]*.png")
    assert [inspect(finder, next(read_clips(path, focal_px=525))).status for path in rooms] == ["no_face"] * 7
