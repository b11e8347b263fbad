import math

import pytest

from recognition.camera import Intrinsics, intrinsics_for
from recognition.errors import InputError


def test_a_head_crop_keeps_its_sensors_focal_length():
    assert intrinsics_for((101, 91), "kinect2") == Intrinsics(365, 365, 45, 50)


def test_the_frame_size_picks_the_sensors_mode():
    assert intrinsics_for((10, 480, 848), "D435").fx == 425
    assert intrinsics_for((10, 480, 640), "D435").fx == 385


def test_a_sensor_on_its_side_keeps_its_mode():
    assert intrinsics_for((640, 480), "d435").fx == 385


def test_a_frame_too_large_for_its_sensor_is_not_taken_for_a_crop():
    with pytest.raises(InputError, match=r"1920x1080.*512x424.*--focal-px"):
        intrinsics_for((1080, 1920), "kinect2")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "91x101.*--sensor.*kinect2.*--focal-px"),
        ({"sensor": "webcam"}, "'webcam' is unknown.*d415"),
        ({"sensor": "d415", "focal_px": 600}, "not both"),
        ({"focal_px": 1.93}, "in pixels"),
        ({"focal_px": math.nan}, "in pixels"),
    ],
)
def test_an_unknown_camera_is_refused_with_what_to_give(options, advice):
    with pytest.raises(InputError, match=advice):
        intrinsics_for((101, 91), **options)
