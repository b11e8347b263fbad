"""Labelled aligned faces of simulated people, each with their resting face: what expression models learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.faces.alignment import Target
from recognition.faces.frontal import X_MM, Y_MM, mean_face
from recognition.faces.pose import Pose, looking_along, rotation
from recognition.faces.quality import MAX_PIXEL_MM, fault_in_face
from recognition.faces.resting import RestingFace
from recognition.simulation.acts import CONTORTION, DISTRESS_ACTS, perform
from recognition.simulation.face_model import weights
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS, SensorModel
from recognition.simulation.studio import Shot, Take, film
from recognition.training.bending import Bendable

ACT_SHARES = {
    "rest": 0.085, "slack": 0.015, "listen": 0.02, "sleep": 0.105, "talk": 0.03, "chew": 0.015, "yawn": 0.015,
    "squint": 0.02, "concentrate": 0.02, "cough": 0.015, "mouthing": 0.02,
    "happy": 0.075, "grin": 0.045, "laugh": 0.035, "surprise": 0.035,
    "pain": 0.135, "cry": 0.055, "sad": 0.045, "fear": 0.035, "dread": 0.035, "anger": 0.07, "disgust": 0.03,
    CONTORTION: 0.045,
}  # fmt: skip
STRENGTHS = {"happy": (0.25, 1.1), CONTORTION: (0.6, 1.1)}
USUAL_STRENGTHS = (0.35, 1.15)
ASIDES = ("slack", "listen", "sleep")
"""What a face may also be doing, whatever it shows."""
RESTING_SHARES = {"rest": 0.62, "slack": 0.2, "listen": 0.13, "sleep": 0.05}
"""What the face did while its resting face was taken. Lips that were parted then may close later."""
BLEND_SHARE, ASIDE_SHARE, ONE_SIDED_SHARE = 0.15, 0.2, 0.1
BOTH_LIDS = weights(eyeBlink=0.5)
LID_TRAVEL_MM, DEEPEST_LASHES_MM = 9, 4
SENSOR_SHARES = {"kinect2": 0.45, "d415-vga": 0.36, "d415": 0.03, "azure-kinect": 0.07, "kinect1": 0.05, "d435": 0.04}


@dataclass(frozen=True, eq=False)
class LabelledClip:
    shot: Shot
    faces_mm: Floats
    """Aligned faces, (frames, 64, 64)."""
    eyes_shut: float
    """From 0 for open to 1 for shut, on average over the clip."""


def film_resting_face(
    rng: Generator, person: Person, sensor: SensorModel, average: Target, *, misdescribed: bool
) -> RestingFace:
    habit = _one_of(rng, RESTING_SHARES)
    shots = (replace(_shot(rng, sensor, frames=1), act=habit) for _ in range(rng.integers(2, 7)))
    clips = (_aligned(rng, person, shot, average, misdescribed=misdescribed) for shot in shots)
    return RestingFace.merge([RestingFace(clip.faces_mm[0]) for clip in clips])


def film_person(
    rng: Generator, person: Person, average: Target, clips: int, frames: tuple[int, ...], earlier: Person | None = None
) -> tuple[RestingFace, list[LabelledClip]]:
    """Film `clips` acts, each as long as one of `frames`. Those that a reader would refuse are left out.

    `earlier` is the person as they were when their resting face was taken, if that differs.
    """
    sensor, from_files = _sensor(rng), rng.random() < 0.4
    resting_sensor = sensor if rng.random() < 0.8 else _sensor(rng)
    resting = film_resting_face(rng, earlier or person, resting_sensor, average, misdescribed=from_files)
    shots = (_with_an_act(rng, _shot(rng, sensor, int(rng.choice(frames)))) for _ in range(clips))
    filmed = (_aligned(rng, person, shot, resting.target, average, misdescribed=from_files) for shot in shots)
    return resting, [clip for clip in filmed if not fault_in_face(mean_face(clip.faces_mm), resting.face_mm)]


def bent_copies(
    rng: Generator, person: Person, resting: RestingFace, clips: Sequence[LabelledClip], count: int
) -> list[LabelledClip]:
    """Of those clips in which the person did nothing. There may be none."""
    still = [clip for clip in clips if (clip.shot.act, clip.shot.blend) == ("rest", None) and clip.eyes_shut < 0.2]
    if not still:
        return []
    bendable = Bendable(person, resting.target)

    def bent(clip: LabelledClip) -> LabelledClip:
        shot = _with_an_act(rng, clip.shot)
        [action_weights] = perform(rng, shot.act, shot.strength, np.array([0.5]), shot.blend, shot.one_sided)
        face_mm = bendable.bend(mean_face(clip.faces_mm), action_weights)
        return LabelledClip(shot, face_mm[None], float(action_weights @ BOTH_LIDS))

    return [bent(still[number % len(still)]) for number in range(count)]


def _with_an_act(rng: Generator, shot: Shot) -> Shot:
    act, blend = _one_of(rng, ACT_SHARES), None
    if act in DISTRESS_ACTS and rng.random() < BLEND_SHARE:
        blend = str(rng.choice(DISTRESS_ACTS))
    elif act != "surprise" and rng.random() < ASIDE_SHARE:
        blend = str(rng.choice(ASIDES))
    return replace(
        shot,
        act=act,
        blend=blend,
        strength=rng.uniform(*STRENGTHS.get(act, USUAL_STRENGTHS)),
        one_sided=act != "sleep" and rng.random() < ONE_SIDED_SHARE,
        hand="propping" if rng.random() < 0.05 else None,
    )


def _aligned(
    rng: Generator, person: Person, shot: Shot, target: Target, average: Target | None = None, *, misdescribed: bool
) -> LabelledClip:
    """Film a shot and align it, starting from a pose that is about as far off as the finder's would be."""
    take = film(rng, person, shot)
    clip, pose = _misdescribed(rng, take) if misdescribed else (take.clip, take.pose)
    pose = pose @ Pose(rotation(*rng.normal(0, 2.5, 3)), rng.normal(0, 2, 3))
    faces_mm = target.align(clip, average.fit_in(clip, pose) if average else pose)
    eyes_shut = float(np.mean(take.action_weights @ BOTH_LIDS))
    return LabelledClip(shot, faces_mm - lashes_mm(person, shot.sensor, eyes_shut), eyes_shut)


def lashes_mm(person: Person, sensor: SensorModel, eyes_shut: float) -> Floats:
    """Time of flight measures dark lashes as a groove, which moves down with the lid. Neither face model draws them."""
    x, y, _ = person.at_rest.vertices_mm[person.model.landmarks["eye"]]
    line_mm = y - 1.5 - LID_TRAVEL_MM * min(eyes_shut, 1)
    groove: Floats = np.exp(-(((abs(X_MM) - x) / 13) ** 4) - ((Y_MM - line_mm) / 3.2) ** 2, dtype=np.float32)
    return groove * (0 if sensor.baseline_mm else DEEPEST_LASHES_MM * person.lash_darkness)


def _one_of(rng: Generator, shares: dict[str, float]) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))


def _misdescribed(rng: Generator, take: Take) -> tuple[Clip, Pose]:
    """Frames from files come with a guessed camera: a crop's axis is unknown, which shears the face."""
    true = take.clip.intrinsics
    focal_px, (dx, dy) = true.fx * rng.normal(1, 0.02), true.fx * rng.normal(0, 0.11, 2)
    guessed = Intrinsics(focal_px, focal_px, true.cx + dx, true.cy + dy)
    nose_mm = guessed.unproject(true.project(take.pose.origin_mm), take.pose.origin_mm[2])
    turn = looking_along(nose_mm) @ looking_along(take.pose.origin_mm).T
    return Clip(take.clip.frames_mm, guessed), Pose(turn @ take.pose.rotation, nose_mm)


def _sensor(rng: Generator) -> SensorModel:
    sensor = SENSOR_MODELS[_one_of(rng, SENSOR_SHARES)].varied(rng)
    # Most examples are single frames, for speed. A quieter sensor stands in for the mean of ten.
    return replace(sensor, noise_mm=sensor.noise_mm * rng.choice([1, 0.6]))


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
