"""The placement check: how well a sensor sees a face, in numbers, and what to move. No picture leaves it."""

from collections.abc import Sequence

import numpy as np

from devices.wire import Advice, Check, Edge, Finding, Measures, Mounting, Permission, Spot
from recognition.clip import Clip
from recognition.faces.empty_room import learn
from recognition.faces.false_heads import FalseHead
from recognition.faces.finder import CROP_REACH_MM, Finder
from recognition.faces.frontal import mean_face
from recognition.faces.pose import Pose
from recognition.faces.quality import EYES, MAX_ROUGHNESS_MM, MOUTH, roughness_mm
from recognition.faces.sizing import Misfit, misfit
from recognition.faces.turning import QUARTER_TURNS, quarter_of

FACE_WIDTH_MM = 160
NEAREST_MM, FARTHEST_MM = 600, 1200
MIN_FACE_PX = 60
MAX_TURN_DEGREES = 25
"""Well inside what can be read, since people turn their heads."""
MAX_HOLES_PERCENT = 15
MIN_MEASURED_SHARE = 0.01
OUTER_SHARE = 1 / 3
"""Of the view, on each side. A head between those gains little by aiming, however narrow the view is."""


MISFITS = {
    Misfit.TOO_CLOSE: Check(advice=Advice.MOVE_BACK, people=1),
    Misfit.TOO_SMALL: Check(advice=Advice.FACE_HIDDEN, people=1, finding=Finding.HEAD_TOO_SMALL),
    Misfit.TOO_LARGE: Check(advice=Advice.FACE_HIDDEN, people=1, finding=Finding.HEAD_TOO_LARGE),
}
MOUNTINGS = (Mounting.UPRIGHT, Mounting.ON_ITS_SIDE, Mounting.UPSIDE_DOWN, Mounting.ON_ITS_SIDE)
OPPOSITE = {Edge.LEFT: Edge.RIGHT, Edge.RIGHT: Edge.LEFT, Edge.TOP: Edge.BOTTOM, Edge.BOTTOM: Edge.TOP}


def check_as_asked(finder: Finder, clip: Clip, permission: Permission) -> Check:
    return check_empty_room(finder, clip) if permission.room_is_empty else check(finder, clip, permission.false_heads)


def check_empty_room(finder: Finder, clip: Clip) -> Check:
    if (advice := _without_a_face(0, clip)) is Advice.NO_DEPTH:
        return Check(advice=advice, people=0)
    if (false_heads := learn(finder, clip)) is None:
        return Check(advice=Advice.FACE_HIDDEN, people=1, finding=Finding.ROOM_NOT_EMPTY)
    return Check(advice=advice, people=0, finding=Finding.ROOM_LEARNT, false_heads=false_heads)


def check(finder: Finder, clip: Clip, false_heads: Sequence[FalseHead] | None = None) -> Check:
    survey = finder.survey(clip, false_heads)
    if why := misfit(finder, clip, survey):
        return MISFITS[why]
    spots = tuple(_spot(face, clip) for face in survey.faces[: Check.MAX_SPOTS])
    if survey.people != 1 or not survey.faces:
        return Check(advice=_without_a_face(survey.people, clip), people=survey.people, spots=spots)
    [face] = survey.faces
    quarter = quarter_of(face.rotation[:, 1])
    faces_mm = finder.average_face.align(survey.crop(clip), Pose(QUARTER_TURNS[quarter].T, np.zeros(3)) @ face)
    measures = Measures(
        distance_mm=round(face.distance_mm),
        face_px=round(FACE_WIDTH_MM * clip.intrinsics.fx / face.origin_mm[2]),
        turn_degrees=round(face.turn_degrees),
        noise_mm=round(min(roughness_mm(mean_face(faces_mm)), Measures.MAX_NOISE_MM), 2),
        holes_percent=round(100 * np.isnan(faces_mm[:, EYES | MOUTH]).mean()),
    )
    edge = _edge_too_near(face, clip)
    advice = advise(measures, _way_to_the_front(face), at_the_edge=edge is not None)
    mounting = MOUNTINGS[quarter]
    edge = _as_mounted(edge, mounting) if edge and advice is Advice.AIM else None
    return Check(advice=advice, people=1, spots=spots, measures=measures, edge=edge, mounting=mounting)


def advise(measures: Measures, way_to_the_front: Advice, *, at_the_edge: bool) -> Advice:
    """One thing to do at a time. Each mends some of those after it."""
    faults = (
        (measures.distance_mm < NEAREST_MM, Advice.MOVE_BACK),
        (measures.distance_mm > FARTHEST_MM or measures.face_px < MIN_FACE_PX, Advice.MOVE_CLOSER),
        (measures.turn_degrees > MAX_TURN_DEGREES, way_to_the_front),
        (at_the_edge, Advice.AIM),
        (measures.holes_percent > MAX_HOLES_PERCENT, Advice.HOLES),
        (measures.noise_mm > MAX_ROUGHNESS_MM, Advice.NOISY),
    )
    return next((advice for is_wrong, advice in faults if is_wrong), Advice.GOOD)


def _without_a_face(people: int, clip: Clip) -> Advice:
    if people:
        return Advice.SEVERAL_PEOPLE if people > 1 else Advice.FACE_HIDDEN
    return Advice.NOBODY if (clip.frames_mm[0] > 0).mean() > MIN_MEASURED_SHARE else Advice.NO_DEPTH


def _way_to_the_front(face: Pose) -> Advice:
    """Left and right are those of someone who stands behind the sensor."""
    right_mm, up_mm, _ = face.inverse().origin_mm
    if abs(right_mm) > abs(up_mm):
        return Advice.MOVE_LEFT if right_mm > 0 else Advice.MOVE_RIGHT
    return Advice.MOVE_DOWN if up_mm > 0 else Advice.MOVE_UP


def _as_mounted(edge: Edge, mounting: Mounting) -> Edge | None:
    """A sensor on its side cannot be told from a person who lies across the view, so then no edge is named."""
    return {Mounting.UPRIGHT: edge, Mounting.UPSIDE_DOWN: OPPOSITE[edge]}.get(mounting)


def _edge_too_near(face: Pose, clip: Clip) -> Edge | None:
    height, width = clip.frames_mm.shape[1:]
    column, row = clip.intrinsics.project(face.origin_mm)
    reach_px = CROP_REACH_MM * clip.intrinsics.fx / face.origin_mm[2]
    rooms_px = (
        (column, width, Edge.LEFT),
        (width - column, width, Edge.RIGHT),
        (row, height, Edge.TOP),
        (height - row, height, Edge.BOTTOM),
    )
    return next((edge for room, size, edge in sorted(rooms_px) if room < min(reach_px, OUTER_SHARE * size)), None)


def _spot(face: Pose, clip: Clip) -> Spot:
    across = clip.intrinsics.project(face.origin_mm)[0] / clip.frames_mm.shape[-1]
    return Spot(across_percent=round(100 * np.clip(across, 0, 1)), depth_mm=round(face.origin_mm[2]))
