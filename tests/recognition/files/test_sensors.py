import math

import pytest

from recognition.camera import SENSORS, TELLING_SIZES, Intrinsics, intrinsics_for
from recognition.errors import InputError
from recognition.simulation.sensors import SENSOR_MODELS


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


def test_a_size_that_fits_several_sensors_is_refused_with_those_that_it_fits():
    with pytest.raises(InputError, match=r"\(kinect1, kinect1-raw, d405, d415, d435, d455, gemini-335\).*registered"):
        intrinsics_for((480, 640))
    assert [intrinsics_for((480, 640), name).fx for name in ("kinect1", "kinect1-raw")] == [525, 571]


def test_a_size_tells_the_camera_only_where_all_its_sensors_agree():
    for size in TELLING_SIZES:
        assert {modes[size] for modes in SENSORS.values() if size in modes} == {intrinsics_for(size).fx}


@pytest.mark.parametrize(
    ("sensor", "size", "degrees_high"),
    [
        ("d415", (1280, 720), 40),
        ("d415", (640, 480), 40),
        ("d435", (1280, 720), 58),
        ("d435", (640, 480), 62),
        ("d405", (1280, 720), 58),
        ("d455", (1280, 720), 58),
        ("gemini-335", (1280, 800), 65),
    ],
)
def test_a_focal_length_gives_its_makers_field_of_view(sensor, size, degrees_high):
    assert SENSORS[sensor][size] == pytest.approx(size[1] / 2 / math.tan(math.radians(degrees_high / 2)), rel=0.055)


@pytest.mark.parametrize("name", SENSORS)
def test_every_sensor_is_simulated_with_its_own_focal_length(name):
    assert SENSOR_MODELS[name].camera == intrinsics_for(SENSOR_MODELS[name].shape, name)
