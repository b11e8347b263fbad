"""Labelled aligned faces of simulated people, each with their resting face: what expression models learn from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.faces.alignment import Target
from recognition.faces.frontal import mean_face
from recognition.faces.pose import Pose, rotation
from recognition.faces.quality import MAX_PIXEL_MM, fault_in_face
from recognition.faces.resting import RestingFace
from recognition.simulation.acts import expression_of
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS, SensorModel
from recognition.simulation.studio import Shot, film

ACT_SHARES = {
    "rest": 0.14, "sleep": 0.09, "talk": 0.06, "chew": 0.05, "yawn": 0.04,
    "happy": 0.15, "sad": 0.13, "anger": 0.13, "disgust": 0.12, "surprise": 0.09,
}  # fmt: skip
SENSOR_SHARES = {"kinect2": 0.4, "d415-vga": 0.25, "d415": 0.1, "azure-kinect": 0.1, "kinect1": 0.08, "d435": 0.07}


@dataclass(frozen=True, eq=False)
class Sitting:
    resting_mm: Floats
    clips_mm: list[Floats]
    """Aligned faces, (frames, 64, 64) each."""
    expressions: list[str]


def sit(rng: Generator, person: Person, average: Target, clips: int, frames: tuple[int, ...] = (1, 1, 1, 3)) -> Sitting:
    """Film `clips` acts, each as long as one of `frames`. Those that a reader would refuse are left out."""
    sensor = _sensor(rng)
    resting_sensor = sensor if rng.random() < 0.7 else _sensor(rng)
    calm = (aligned(rng, person, _shot(rng, resting_sensor, frames=1), average) for _ in range(rng.integers(2, 8)))
    resting = RestingFace.merge([RestingFace(faces_mm[0]) for faces_mm in calm])

    sitting = Sitting(resting.face_mm, [], [])
    for act in rng.choice(list(ACT_SHARES), clips, p=list(ACT_SHARES.values())).tolist():
        # A slight smile is common and harmless to report, so smiles are learnt down to a lower strength.
        strength = person.usual_strength(rng) * (rng.uniform(0.6, 1) if act == "happy" else 1)
        hand = "propping" if rng.random() < 0.05 else None
        shot = replace(_shot(rng, sensor, int(rng.choice(frames))), act=act, strength=strength, hand=hand)
        faces_mm = aligned(rng, person, shot, resting.target, average)
        if not fault_in_face(mean_face(faces_mm), resting.face_mm):
            sitting.clips_mm.append(faces_mm)
            sitting.expressions.append(expression_of(act))
    return sitting


def aligned(rng: Generator, person: Person, shot: Shot, target: Target, average: Target | None = None) -> Floats:
    """Film a shot and align it, starting from a pose that is about as far off as the finder's would be."""
    take = film(rng, person, shot)
    pose = take.pose @ Pose(rotation(*rng.normal(0, 2.5, 3)), rng.normal(0, 2, 3))
    return target.align(take.clip, average.fit_in(take.clip, pose) if average else pose)


def _sensor(rng: Generator) -> SensorModel:
    sensor = SENSOR_MODELS[rng.choice(list(SENSOR_SHARES), p=list(SENSOR_SHARES.values()))].varied(rng)
    # Most examples are single frames, for speed. A quieter sensor stands in for the mean of ten.
    return replace(sensor, noise_mm=sensor.noise_mm * rng.choice([1, 1, 0.6]))


def _shot(rng: Generator, sensor: SensorModel, frames: int) -> Shot:
    farthest_mm = min(1450, MAX_PIXEL_MM * sensor.focal_px, 1000 * (3 / sensor.noise_mm) ** 0.5)
    return Shot(
        sensor=sensor,
        distance_mm=rng.uniform(550, max(700, farthest_mm)),
        yaw=np.clip(rng.normal(0, 18), -42, 42),
        pitch=np.clip(rng.normal(0, 13), -32, 32),
        roll=rng.normal(0, 10) if rng.random() < 0.8 else rng.uniform(-100, 100),
        frames=frames,
        close_up=True,
    )
