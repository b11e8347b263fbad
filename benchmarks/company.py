"""Simulated rooms that are checked while empty, and then hold a resident, alone or with a visitor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.tally import Outcome
from recognition.arrays import Floats
from recognition.clip import Clip
from recognition.faces.empty_room import learn
from recognition.faces.finder import Finder
from recognition.faces.pose import HEAD_CENTRE_MM, Pose
from recognition.faces.turning import QUARTER_TURNS, turned
from recognition.simulation import rooms
from recognition.simulation.bodies import Posture
from recognition.simulation.mesh import Mesh, join
from recognition.simulation.sensors import Exposure, draw
from recognition.simulation.studio import Shot, Studio, act_out, beneath, facing

MOUNTINGS = ("upright", "on_one_side", "upside_down", "on_the_other_side")
VISITOR_MM = (900, 3000)
FARTHEST_ASIDE = 0.88
"""Of the way from the middle of the picture to its edge."""
HEAD_RADIUS_MM, CHEST_RADIUS_MM = 100, 150
CHEST_MM = (0, 300, 0)
RIM_AND_CHEST_MM = np.array([(-80, 0, 0), (80, 0, 0), (0, -80, 0), CHEST_MM])
EMPTY_FRAMES = 2
DRIFT = 0.002
"""The spread, between clips, of a factor on every depth, as when a sensor warms up."""


@dataclass(frozen=True, eq=False)
class Room:
    shot: Shot
    pose: Pose
    walls: Mesh
    resident: Mesh
    """With their chair or bed."""
    empty: Clip
    alone: Clip


@dataclass(frozen=True, eq=False)
class Visit:
    empty: Clip
    together: Clip


def outcomes(rng: Generator, studio: Studio, finder: Finder, numbers: tuple[int, int], shot: Shot) -> Iterator[Outcome]:
    """`numbers` are the resident's and the visitor's. The visit is seen at every mounting, and the clutter at one."""
    name, visit = str(numbers[0]), with_visitor(rng, studio, numbers, shot)
    yield "visitors_counted_before_the_check", name, finder.survey(visit.together).people > 1
    for quarters, mounting in enumerate(MOUNTINGS):
        learnt = learn(finder, turned(visit.empty, quarters))
        counted = finder.survey(turned(visit.together, quarters), learnt).people > 1
        yield f"visitors_counted:{mounting}", name, counted
        yield "visitors_counted_in_the_open", name, counted

    room, quarters = cluttered(rng, studio, numbers[0], shot), int(rng.integers(len(MOUNTINGS)))
    learnt, alone = learn(finder, turned(room.empty, quarters)), turned(room.alone, quarters)
    survey = finder.survey(alone, learnt)
    # The server counts again, in the crop, and knows nothing of the room.
    on_server = finder.survey(survey.crop(alone), quick=True).people if survey.people == 1 and survey.faces else 0
    yield "false_company", name, max(survey.people, on_server) > 1
    yield "false_company_before_the_check", name, finder.survey(alone).people > 1
    yield "false_company_if_every_thing_moves", name, finder.survey(alone, ()).people > 1
    yield "empty_room_taken_for_occupied", name, learnt is None
    yield "resident_counted", name, survey.people > 0

    def is_counted(others: Mesh, centre_mm: Floats) -> bool:
        clip = _filmed(rng, shot, [others, _standing(rng, studio, numbers[1], shot, centre_mm)])
        return finder.survey(turned(clip, quarters), learnt).people > 1

    occupied = join([room.walls, room.resident])  # The things are gone, or the visitor would stand inside one.
    nearness = draw(occupied, shot.sensor.camera, shot.sensor.shape)[0]
    in_sight = partial(_is_in_sight, shot, nearness)
    spots_mm = (QUARTER_TURNS[quarters] @ thing.centre_mm for thing in learnt or ())
    if free_mm := [each for each in spots_mm if in_sight(each) and _has_space(each, room)]:
        counted, is_whole = is_counted(occupied, free_mm[0]), all(map(in_sight, free_mm[0] + RIM_AND_CHEST_MM))
        yield f"visitors_counted:{MOUNTINGS[quarters]}", name, counted
        yield f"visitors_counted_at_a_learnt_spot:{'in_full_view' if is_whole else 'partly_hidden'}", name, counted
    aside_mm = rng.choice([-1, 1]) * rng.uniform(300, 600)
    if in_sight(close_mm := room.pose.origin_mm + (aside_mm, rng.uniform(-300, 100), -rng.uniform(0, 300))):
        yield f"visitors_counted_close_by:{shot.posture}", name, is_counted(occupied, close_mm)


def cluttered(rng: Generator, studio: Studio, number: int, shot: Shot) -> Room:
    camera, (of_room, of_seat) = shot.sensor.camera, rng.integers(2**32, size=2)
    pose = facing(rooms.spot(rng, camera, shot.distance_mm, spread=0.3), shot.yaw, shot.pitch, shot.roll)
    walls, room = (
        rooms.room(np.random.default_rng(of_room), camera, things, shot.distance_mm + 700)
        for things in (0, shot.clutter)
    )
    seat, seated = (
        beneath(np.random.default_rng(of_seat), pose, shot.posture, occupied=each) for each in (False, True)
    )
    resident = join([seated, *act_out(rng, studio.person(number), shot, pose).heads])
    empty, alone = _filmed(rng, shot, [room, seat], EMPTY_FRAMES), _filmed(rng, shot, [room, resident])
    return Room(shot, pose, walls, resident, empty, alone)


def with_visitor(rng: Generator, studio: Studio, numbers: tuple[int, int], shot: Shot) -> Visit:
    """The resident in the middle, and someone who stands to one side, nearer or farther, facing any way."""
    camera = shot.sensor.camera
    pose = facing(np.array([0, 0, rng.uniform(700, 1200)]), shot.yaw, shot.pitch, 0)
    while True:  # A side wall may stand before the visitor, who would then be in the next room.
        aside = rng.choice([-1, 1]) * rng.uniform(0.6, FARTHEST_ASIDE)
        pixel = np.array([camera.cx * (1 + aside), camera.cy * rng.uniform(0.3, 1)])
        centre_mm = camera.unproject(pixel, np.array(rng.uniform(*VISITOR_MM)))
        room = rooms.room(rng, camera, shot.clutter, nearest_mm=3200)
        if _is_in_sight(shot, draw(room, camera, shot.sensor.shape)[0], centre_mm):
            break
    visitor = _standing(rng, studio, numbers[1], shot, centre_mm)
    resident = [
        beneath(rng, pose, Posture.SEATED, furnished=False),
        *act_out(rng, studio.person(numbers[0]), shot, pose).heads,
    ]
    return Visit(_filmed(rng, shot, [room], EMPTY_FRAMES), _filmed(rng, shot, [room, visitor, *resident]))


def _is_in_sight(shot: Shot, nearness: Floats, centre_mm: Floats) -> bool:
    """Whether the middle of a head there would be in the picture, and not inside or behind what `draw` drew."""
    camera = shot.sensor.camera
    column, row = pixel = camera.project(centre_mm)
    if (abs(pixel / (camera.cx, camera.cy) - 1) > FARTHEST_ASIDE).any():
        return False
    return bool(nearness[round(row), round(column)] < 1 / (centre_mm[2] + HEAD_RADIUS_MM))


def _has_space(centre_mm: Floats, room: Room) -> bool:
    """Whether a visitor could be there: clear of the resident, with their chest in no furniture, wall or floor."""
    camera, chest_mm = room.shot.sensor.camera, centre_mm + CHEST_MM
    column, row = camera.project(chest_mm).round().astype(int).tolist()  # It may be outside the picture.
    wall_nearness = draw(room.walls, camera.cropped(column, row), (1, 1))[0].item()
    return bool(
        VISITOR_MM[0] < centre_mm[2] < VISITOR_MM[1]
        and math.dist(centre_mm, room.pose.origin_mm) > 600
        and wall_nearness < 1 / (chest_mm[2] + CHEST_RADIUS_MM)
        and np.linalg.norm(room.resident.vertices_mm - chest_mm, axis=1).min() > CHEST_RADIUS_MM
    )


def _standing(rng: Generator, studio: Studio, number: int, shot: Shot, centre_mm: Floats) -> Mesh:
    rotation = facing(np.array([0.0, 0, 1000]), rng.uniform(-180, 180), rng.normal(5, 12), 0).rotation
    pose = Pose(rotation, centre_mm - rotation @ HEAD_CENTRE_MM)
    return join([beneath(rng, pose, Posture.STANDING), *act_out(rng, studio.person(number), shot, pose).heads])


def _filmed(rng: Generator, shot: Shot, meshes: list[Mesh], frames: int = 1) -> Clip:
    camera, mesh = shot.sensor.camera, join(meshes)
    drifted = replace(mesh, vertices_mm=mesh.vertices_mm * np.float32(rng.normal(1, DRIFT)))
    exposure = Exposure(rng, shot.sensor, camera, shot.sensor.shape)
    return Clip(np.stack([exposure.measure(drifted) for _ in range(frames)]), camera)
