from dataclasses import replace

import numpy as np
import pytest

from recognition.simulation import acts
from recognition.simulation.mesh import join, sheet
from recognition.simulation.people import Trait
from recognition.simulation.sensors import SENSOR_MODELS, Exposure


def measure(rng, sensor, mesh):
    sensor = replace(SENSOR_MODELS[sensor], shape=(240, 320), warp_mm=0)
    return Exposure(rng, sensor, sensor.camera, sensor.shape).measure(mesh).astype(float)


@pytest.mark.parametrize(
    ("sensor", "distance_mm", "noise_mm"),
    [("d415", 1000, 1.4), ("d415", 2000, 5.8), ("d435", 2000, 14), ("kinect2", 2000, 2.4)],
)
def test_noise_grows_with_distance_as_the_makers_specify(rng, sensor, distance_mm, noise_mm):
    wall_mm = measure(rng, sensor, sheet(9000, 9000).at((0, 0, distance_mm)))
    assert wall_mm[wall_mm > 0].mean() == pytest.approx(distance_mm, abs=1)
    assert wall_mm[wall_mm > 0].std() == pytest.approx(noise_mm, rel=0.12)


def test_stereo_loses_a_strip_to_the_left_of_near_things(rng):
    holes = measure(rng, "d415", join([sheet(9000, 9000).at((0, 0, 2000)), sheet(100, 900).at((0, 0, 1000))])) == 0
    assert holes[:, 92:108].mean() > 0.95
    assert holes[:, 215:235].mean() < 0.05


def test_elders_have_every_trait_and_a_droop_stills_one_side(studio):
    elders = [studio.person(number, elder=True) for number in range(40)]
    assert {trait for elder in elders for trait in elder.traits} == set(Trait)
    drooping = next(elder for elder in elders if Trait.DROOP in elder.traits)
    travel_mm = np.linalg.norm(drooping.head(acts.typical("happy")).vertices_mm - drooping.at_rest.vertices_mm, axis=1)
    across_mm = drooping.at_rest.vertices_mm[:, 0]
    weak, strong = sorted([travel_mm[across_mm < -20].max(), travel_mm[across_mm > 20].max()])
    assert weak < 0.7 * strong
