"""Puts a person, an act, a room and a sensor together, and films them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats, Integers
from recognition.camera import Intrinsics
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.faces.pose import FACE_CENTRE_MM, FRONTAL, HEAD_CENTRE_MM, Pose, looking_along, rotation
from recognition.simulation import acts, anny_heads, attire, bodies, ict_facekit, rooms
from recognition.simulation.bodies import Posture
from recognition.simulation.face_model import FaceModel
from recognition.simulation.mesh import Mesh, join
from recognition.simulation.people import Person, draw_person
from recognition.simulation.sensors import SENSOR_MODELS, Exposure, SensorModel, draw

HELD_OUT = 1_000_000
"""Shipped models are trained on people with lower numbers only."""

CLOSE_UP_MM = 115


@dataclass(frozen=True, kw_only=True)
class Shot:
    """What to film. Angles are in degrees, from facing the sensor."""

    act: str = "rest"
    strength: float = 1
    blend: str | None = None
    """A second act, which shows at the same time."""
    one_sided: bool = False
    sensor: SensorModel = SENSOR_MODELS["d415"]
    distance_mm: float = 900
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    posture: Posture = Posture.SEATED
    hand: str | None = None
    """"covering" the face or "propping" the head."""
    frames: int = FRAMES_PER_CLIP
    clutter: int = 6
    close_up: bool = False
    """Draw only the head and the pixels around the face, which is many times quicker."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Where a head is, and all that keeps still around it."""

    pose: Pose
    camera: Intrinsics
    shape: tuple[int, int]
    backdrop: tuple[Floats, Integers] | None


@dataclass(frozen=True, eq=False)
class Take:
    clip: Clip
    pose: Pose
    """Where the head truly is in the first frame."""
    action_weights: Floats
    """(frames, actions): what the face truly did."""


@dataclass(frozen=True, eq=False)
class Performance:
    action_weights: Floats
    heads: list[Mesh]
    """The head in each frame, in camera axes."""


@dataclass(frozen=True)
class Studio:
    face_models: Sequence[FaceModel]

    @classmethod
    def open(cls, ict_folder: Path, *, anny: bool = True) -> Self:
        return cls([ict_facekit.load(ict_folder), *([anny_heads.load()] if anny else [])])

    def person(self, number: int, *, elder: bool | None = None) -> Person:
        """The same number is always the same person. The face models take turns."""
        rng = np.random.default_rng(number)
        mostly_old = rng.random() < 0.6
        model = self.face_models[number % len(self.face_models)]
        return draw_person(rng, model, elder=mostly_old if elder is None else elder)


def film(rng: Generator, person: Person, shot: Shot, scene: Scene | None = None) -> Take:
    """Clips that share a `scene` show one pose, held."""
    scene = scene or stage(rng, shot)
    exposure = Exposure(rng, shot.sensor, scene.camera, scene.shape)
    performance = act_out(rng, person, shot, scene.pose)
    frames = [exposure.measure(head, scene.backdrop) for head in performance.heads]
    return Take(Clip(np.stack(frames), scene.camera), scene.pose, performance.action_weights)


def stage(rng: Generator, shot: Shot, reach_mm: float | None = None) -> Scene:
    """With `reach_mm`, only the pixels that near the face are drawn."""
    camera, shape = shot.sensor.camera, shot.sensor.shape
    pose = facing(rooms.spot(rng, camera, shot.distance_mm, spread=0.3), shot.yaw, shot.pitch, shot.roll)
    if shot.close_up:
        return Scene(pose, *_window(camera, pose, CLOSE_UP_MM), backdrop=None)
    room = rooms.room(rng, camera, shot.clutter, nearest_mm=shot.distance_mm + 700)
    if reach_mm:
        camera, shape = _window(camera, pose, reach_mm)
    return Scene(pose, camera, shape, draw(join([room, beneath(rng, pose, shot.posture)]), camera, shape))


def facing(nose_mm: Floats, yaw: float, pitch: float, roll: float) -> Pose:
    return Pose(looking_along(nose_mm) @ FRONTAL @ rotation(yaw, pitch, roll), nose_mm)


def act_out(rng: Generator, person: Person, shot: Shot, pose: Pose) -> Performance:
    """The head starts at `pose` and drifts by a few degrees."""
    moments = (np.arange(shot.frames) + 0.5) / shot.frames
    extras = [attire.hand(rng, covering=shot.hand == "covering")] if shot.hand else []
    turn, shift_mm = rng.normal(0, 2.5, 3), rng.normal(0, 4, 3)
    course = acts.perform(rng, shot.act, shot.strength, moments, shot.blend, shot.one_sided)
    heads = [
        join([person.head(action_weights), *extras]).placed(pose @ Pose(rotation(*turn * since), shift_mm * since))
        for since, action_weights in zip(moments - moments[0], course, strict=True)
    ]
    return Performance(course, heads)


def beneath(rng: Generator, head: Pose, posture: Posture, *, furnished: bool = True, occupied: bool = True) -> Mesh:
    """The body that carries a head, and its chair or bed, in camera axes."""
    parts = [bodies.body(rng, posture)]
    if furnished and posture is not Posture.STANDING:
        parts.append(bodies.bed(rng, occupied=occupied) if posture is Posture.LYING else bodies.chair(rng))
    # The neck takes up part of the head's turn, so that the body faces the sensor more than the head does.
    towards_sensor = -head.origin_mm @ head.rotation
    yaw = np.clip(np.degrees(np.arctan2(towards_sensor[0], abs(towards_sensor[2]))) * rng.random(), -50, 50)
    lean = rng.normal(0, 11 if posture is Posture.STANDING else 7)
    pose = head @ Pose(rotation(yaw, lean, rng.normal(0, 6)), HEAD_CENTRE_MM)
    return join(parts if occupied else parts[1:]).placed(pose)


def _window(camera: Intrinsics, pose: Pose, reach_mm: float) -> tuple[Intrinsics, tuple[int, int]]:
    middle_mm = pose.apply(FACE_CENTRE_MM)
    reach_px = round(reach_mm * camera.fx / middle_mm[2])
    left, top = (round(value) - reach_px for value in camera.project(middle_mm))
    return camera.cropped(left, top), (2 * reach_px, 2 * reach_px)
