"""Labelled glimpses of simulated rooms, from which the finder learns."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recognition.arrays import Depth, Floats, Integers
from recognition.camera import Intrinsics
from recognition.faces import glimpses
from recognition.faces.candidates import Outline
from recognition.faces.glimpses import Viewpoints
from recognition.faces.pose import HEAD_CENTRE_MM, Pose
from recognition.runtime import Network
from recognition.simulation import rooms
from recognition.simulation.bodies import Posture
from recognition.simulation.mesh import Material, Mesh, join
from recognition.simulation.recipes import RECIPES
from recognition.simulation.sensors import SENSOR_MODELS, Exposure, SensorModel
from recognition.simulation.studio import HELD_OUT, Shot, Studio, act_out, beneath, facing

ON_HEAD_MM, OFF_HEAD_MM = 105, 155
FACE_SHOWS_DEGREES, FACE_HIDDEN_DEGREES = 75, 95
CROPPED_WITHIN_MM = 1600
OTHER_THINGS_PER_VIEW = 9


def labelled_glimpses(rng: Generator, studio: Studio, screen: Network | None = None) -> tuple[Integers, Floats]:
    """Glimpses of one random room, and the right answer to each: NaN where there is none.

    Of the things that are not heads, those that deceive `screen` are taken first.
    """
    sensor = SENSOR_MODELS[rng.choice(["kinect1", "kinect1", "kinect2", "kinect2", "d415-vga", "d435", "azure-kinect"])]
    sensor = replace(sensor.varied(rng), shape=(360, 440))
    camera = sensor.camera
    people = [_someone(rng, studio, sensor) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3]))]
    heads = [pose for pose, _ in people]
    room = rooms.room(rng, camera, int(rng.integers(3, 12)), nearest_mm=rng.uniform(450, 1800))
    exposure = Exposure(rng, sensor, camera, sensor.shape)
    if not sensor.baseline_mm and rng.random() < 0.3:
        exposure.lost_above[Material.HAIR] = rng.uniform(-4, -1)
    frame_mm = exposure.measure(join([room, *(mesh for _, mesh in people)]))
    _fall_short(rng, frame_mm)

    # The server sees head crops, so crops are made too, of heads and of other things alike.
    views = [(frame_mm, camera)]
    near_heads = [head.apply(HEAD_CENTRE_MM / 2) for head in heads if head.distance_mm < CROPPED_WITHIN_MM]
    middles = [*near_heads[:1], *rng.permutation(Outline(frame_mm, camera).candidates())[:2]]
    views += [_crop(rng, frame_mm, camera, middle) for middle in middles if rng.random() < 0.6]
    seen, answers = zip(*(_look(rng, *view, heads, screen) for view in views), strict=True)
    return np.concatenate(seen), np.concatenate(answers)


def _fall_short(rng: Generator, frame_mm: Depth) -> None:
    """Some sensors have a blank margin. Beyond their reach they see nothing, or specks at a false, near distance."""
    if rng.random() < 0.35:
        beyond = frame_mm > rng.uniform(1200, 4500)
        specks = rng.random(beyond.sum()) < rng.choice([0, 0, rng.uniform(0.1, 0.8)])
        frame_mm[beyond] = specks * rng.normal(rng.uniform(800, 1600), rng.uniform(10, 60), len(specks))
    if rng.random() < 0.3:
        top, bottom, left, right = rng.integers(1, 35, 4)
        frame_mm[:top] = frame_mm[-bottom:] = frame_mm[:, :left] = frame_mm[:, -right:] = 0


def _someone(rng: Generator, studio: Studio, sensor: SensorModel) -> tuple[Pose, Mesh]:
    posture = list(Posture)[rng.choice(3, p=[0.33, 0.25, 0.42])]
    # Deep in noise only an outline tells a head from a wall, and only those who stand have one.
    farthest_mm = 4200 if posture is Posture.STANDING else min(2300, 1000 * (7 / sensor.noise_mm) ** 0.5)
    distance_mm = 480 * (farthest_mm / 480) ** rng.random() ** 0.8
    any_way_round = posture is Posture.STANDING and rng.random() < 0.65
    in_profile = rng.choice([-1, 1]) * rng.normal(85, 20)
    yaw = rng.choice([rng.uniform(-180, 180), in_profile]) if any_way_round else np.clip(rng.normal(0, 36), -110, 110)
    pitch, roll = rng.normal(3, 18), rng.normal(0, 10)
    if posture is Posture.LYING:
        pitch, roll = rng.normal(-12, 22), rng.uniform(-1, 1) * rng.choice([30, 110, 110, 180])
    nose_mm = rooms.spot(rng, sensor.camera, distance_mm, spread=0.9)
    if posture is Posture.STANDING and rng.random() < 0.4:
        nose_mm[1] -= rng.uniform(0, 1000)  # A body whose head may be out of the picture is not a head.
    pose = facing(nose_mm, yaw, pitch, roll)
    hand = [None, "covering", "propping"][rng.choice(3, p=[0.86, 0.06, 0.08])]
    shot = Shot(act=rng.choice(list(RECIPES)), strength=rng.random(), hand=hand, frames=1)
    head = act_out(rng, studio.person(int(rng.integers(HELD_OUT))), shot, pose).heads[0]
    return pose, join([head, beneath(rng, pose, posture, furnished=rng.random() < 0.8)])


def _crop(rng: Generator, frame_mm: Depth, camera: Intrinsics, middle_mm: Floats) -> tuple[Depth, Intrinsics]:
    reach_px = (rng.uniform(100, 190) + rng.normal(0, 15, (2, 2))) * camera.fx / middle_mm[2]
    (left, top), (right, bottom) = np.maximum(camera.project(middle_mm) + reach_px * [[-1], [1]], 0).astype(int)
    return frame_mm[top:bottom, left:right].copy(), camera.cropped(left, top)


def _look(
    rng: Generator, frame_mm: Depth, camera: Intrinsics, heads: list[Pose], screen: Network | None
) -> tuple[Integers, Floats]:
    shown = {head: _is_shown(frame_mm, camera, head) for head in heads}
    found = Viewpoints.upright(Outline(frame_mm, camera).candidates())
    is_head = _answers(found, shown)[:, glimpses.IS_HEAD]
    others = found[is_head == 0]
    interest = rng.gumbel(size=len(others))
    if screen and len(others):
        interest += screen(others.glimpses(frame_mm, camera, 2))[:, glimpses.IS_HEAD]
    others_mm = others.anchors_mm[np.argsort(-interest)[: min(OTHER_THINGS_PER_VIEW, (len(others) + 2) // 3)]]
    on_heads_mm = found.anchors_mm[is_head == 1]
    anchors_mm = np.concatenate([others_mm, on_heads_mm])
    first = Viewpoints.upright(anchors_mm).rolled(rng.normal(0, rng.choice([0.05, 0.2, 1.2], len(anchors_mm))))

    # The finder looks twice: the second time centred on the head and turned upright, as far as it can tell.
    again = Viewpoints.upright(anchors_mm + rng.normal(0, 10, anchors_mm.shape))
    truth = _answers(again, shown)
    guess = rng.normal(0, 0.7, truth.shape)
    guess[:, glimpses.UP] += (0, -1.2, 0)
    second = again.second_look(np.where(np.isnan(truth), guess, truth + rng.normal(0, 0.15, truth.shape)))
    both = Viewpoints(np.concatenate([first.anchors_mm, second.anchors_mm]), np.concatenate([first.axes, second.axes]))
    return both.glimpses(frame_mm, camera), _answers(both, shown)


def _is_shown(frame_mm: Depth, camera: Intrinsics, head: Pose) -> bool:
    """Whether enough of a head is in view. Dark hair returns nothing, which may leave no more than the face."""
    heights = Viewpoints.upright(head.apply(HEAD_CENTRE_MM)[None]).glimpses(frame_mm, camera)[0, 10:38, 10:38]
    measured = ((heights > -20) & (heights < 82)).mean()
    return bool(measured > 0.18 and measured + (heights == glimpses.HOLE).mean() > 0.55)


def _answers(views: Viewpoints, shown: dict[Pose, bool]) -> Floats:
    answers = np.full((len(views.axes), glimpses.ANSWERS), np.nan, np.float32)
    answers[:, glimpses.IS_HEAD] = 0
    for head, is_shown in shown.items():
        centre = ((head.apply(HEAD_CENTRE_MM) - views.anchors_mm)[:, None] @ views.axes)[:, 0]
        aside, beyond = np.hypot(centre[:, 0], centre[:, 1]), centre[:, 2]
        near = (aside < OFF_HEAD_MM) & (beyond > -50) & (beyond < 250) & (answers[:, glimpses.IS_HEAD] != 1)
        on = is_shown & near & (aside < ON_HEAD_MM) & (beyond > -10) & (beyond < 190)
        answers[near, glimpses.IS_HEAD] = np.where(on[near], 1, np.nan)
        answers[on, glimpses.CENTRE] = centre[on] / glimpses.UNIT_MM
        answers[on, glimpses.UP] = head.rotation[:, 1] @ views.axes[on]
        if not FACE_SHOWS_DEGREES < head.turn_degrees < FACE_HIDDEN_DEGREES:
            answers[on, glimpses.SHOWS_FACE] = head.turn_degrees <= FACE_SHOWS_DEGREES
        if head.turn_degrees < FACE_HIDDEN_DEGREES:
            nose = ((head.origin_mm - views.anchors_mm[on])[:, None] @ views.axes[on])[:, 0]
            answers[on, glimpses.NOSE] = nose / glimpses.UNIT_MM
            answers[on, glimpses.OUT] = head.rotation[:, 2] @ views.axes[on]
    return answers
