"""Labelled aligned faces of simulated people, each with their resting face: what expression models learn from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.faces.alignment import Target
from recognition.faces.frontal import mean_face
from recognition.faces.pose import Pose, looking_along, rotation
from recognition.faces.quality import MAX_PIXEL_MM, fault_in_face
from recognition.faces.resting import RestingFace
from recognition.simulation.acts import expression_of
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS, SensorModel
from recognition.simulation.studio import Shot, Take, film

ACT_SHARES = {
    "rest": 0.15, "slack": 0.02, "sleep": 0.1, "talk": 0.06, "chew": 0.03, "yawn": 0.03,
    "happy": 0.17, "sad": 0.12, "anger": 0.14, "disgust": 0.09, "surprise": 0.09,
}  # fmt: skip
# A slight smile is harmless to report. A slight frown is within what calm faces do, and is not taught as distress.
STRENGTHS, SMILE_STRENGTHS = (0.5, 1.15), (0.25, 1.1)
SENSOR_SHARES = {"kinect2": 0.48, "d415-vga": 0.27, "d415": 0.06, "azure-kinect": 0.08, "kinect1": 0.06, "d435": 0.05}


@dataclass(frozen=True, eq=False)
class Sitting:
    resting_mm: Floats
    clips_mm: list[Floats]
    """Aligned faces, (frames, 64, 64) each."""
    expressions: list[str]


def sit(
    rng: Generator,
    person: Person,
    average: Target,
    clips: int,
    frames: tuple[int, ...] = (1, 1, 1, 3),
    earlier: Person | None = None,
) -> Sitting:
    """Film `clips` acts, each as long as one of `frames`. Those that a reader would refuse are left out.

    `earlier` is the person as they were when their resting face was taken, if that differs.
    """
    sensor = _sensor(rng)
    resting_sensor = sensor if rng.random() < 0.7 else _sensor(rng)
    from_files = rng.random() < 0.5
    habit = "slack" if rng.random() < 0.25 else "rest"  # Lips that were parted at rest may close later.
    at_rest = (replace(_shot(rng, resting_sensor, frames=1), act=habit) for _ in range(rng.integers(2, 7)))
    calm = (aligned(rng, earlier or person, shot, average, misdescribed=from_files) for shot in at_rest)
    resting = RestingFace.merge([RestingFace(faces_mm[0]) for faces_mm in calm])

    sitting = Sitting(resting.face_mm, [], [])
    for act in rng.choice(list(ACT_SHARES), clips, p=list(ACT_SHARES.values())).tolist():
        strength = rng.uniform(*(SMILE_STRENGTHS if act == "happy" else STRENGTHS))
        hand = "propping" if rng.random() < 0.05 else None
        shot = replace(_shot(rng, sensor, int(rng.choice(frames))), act=act, strength=strength, hand=hand)
        faces_mm = aligned(rng, person, shot, resting.target, average, misdescribed=from_files)
        if not fault_in_face(mean_face(faces_mm), resting.face_mm):
            sitting.clips_mm.append(faces_mm)
            sitting.expressions.append(expression_of(act))
    return sitting


def aligned(
    rng: Generator,
    person: Person,
    shot: Shot,
    target: Target,
    average: Target | None = None,
    misdescribed: bool = False,
) -> Floats:
    """Film a shot and align it, starting from a pose that is about as far off as the finder's would be."""
    take = film(rng, person, shot)
    clip, pose = _misdescribed(rng, take) if misdescribed else (take.clip, take.pose)
    pose = pose @ Pose(rotation(*rng.normal(0, 2.5, 3)), rng.normal(0, 2, 3))
    return target.align(clip, average.fit_in(clip, pose) if average else pose)


def _misdescribed(rng: Generator, take: Take) -> tuple[Clip, Pose]:
    """Frames from files come with a guessed camera: a crop's axis is unknown, which shears the face."""
    true = take.clip.intrinsics
    focal_px, (dx, dy) = true.fx * rng.normal(1, 0.02), true.fx * rng.normal(0, 0.11, 2)
    guessed = Intrinsics(focal_px, focal_px, true.cx + dx, true.cy + dy)
    nose_mm = guessed.unproject(true.project(take.pose.origin_mm), take.pose.origin_mm[2])
    turn = looking_along(nose_mm) @ looking_along(take.pose.origin_mm).T
    return Clip(take.clip.frames_mm, guessed), Pose(turn @ take.pose.rotation, nose_mm)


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
