from dataclasses import replace

import numpy as np
import pytest

from recognition.faces.alignment import Target
from recognition.faces.frontal import X_MM, Y_MM, as_surface, frontal_view
from recognition.faces.pose import Pose, rotation
from recognition.faces.raster import rasterise
from recognition.simulation.mesh import lattice
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import Shot, film

MIDDLE = (abs(X_MM) < 40) & (abs(Y_MM) < 45)


def test_the_rasteriser_interpolates_a_plane_and_keeps_the_nearest():
    columns, rows = np.meshgrid([-0.5, 2.2, 7.5], [-0.5, 3.7, 7.5])
    slope = np.stack([columns, rows, columns + 2 * rows], axis=-1).reshape(-1, 3)
    level = slope * (1, 1, 0) + (0, 0, 10)
    triangles = np.concatenate([lattice(3, 3), lattice(3, 3) + 9])
    nearness, _ = rasterise(np.concatenate([slope, level]).astype(np.float32), triangles, 8, 8)
    assert nearness == pytest.approx(np.maximum(np.arange(8) + 2 * np.arange(8)[:, None], 10), abs=1e-4)


def test_a_known_motion_is_recovered(finder):
    face_mm = finder.average_face.face_mm
    truth = Pose(rotation(7, -5, 4), np.array([4.0, -3, 5]))
    found = Target(face_mm).fit(truth.apply(as_surface(face_mm)), Pose(np.eye(3), np.zeros(3)))
    assert found.origin_mm == pytest.approx(truth.origin_mm, abs=0.6)
    assert found.rotation == pytest.approx(truth.rotation, abs=0.02)


def test_a_step_in_depth_is_not_bridged():
    heights_mm = np.where(X_MM < 0, 0, -40)
    seen_aslant = frontal_view(as_surface(heights_mm), Pose(rotation(yaw=20), np.zeros(3)))
    across = seen_aslant[32, 20:44]
    assert np.isnan(across).sum() >= 4


@pytest.mark.parametrize(
    "change", [{"distance_mm": 600}, {"yaw": 25}, {"pitch": -20, "roll": 70}, {"sensor": SENSOR_MODELS["kinect2"]}]
)
def test_one_face_aligns_alike_at_any_distance_angle_or_sensor(reader, elder, rng, change):
    first, second = (
        reader.resting_sample(film(rng, elder, shot).clip).face_mm
        for shot in (Shot(frames=4, clutter=0), replace(Shot(frames=4, clutter=0), **change))
    )
    assert np.nanmedian(abs(first - second)[MIDDLE]) < 1.5
