"""The placement check: how well a sensor sees a face, in numbers, and what to move. No picture leaves it."""

import numpy as np

from devices.wire import Advice, Check, Edge, Measures, Spot
from recognition.clip import Clip
from recognition.faces.finder import CROP_REACH_MM, Finder
from recognition.faces.frontal import mean_face
from recognition.faces.pose import Pose
from recognition.faces.quality import EYES, MAX_ROUGHNESS_MM, MOUTH, roughness_mm

FACE_WIDTH_MM = 160
NEAREST_MM, FARTHEST_MM = 600, 1200
MIN_FACE_PX = 60
MAX_TURN_DEGREES = 25
"""Well inside what can be read, since people turn their heads."""
MAX_HOLES_PERCENT = 15
MIN_MEASURED_SHARE = 0.01
OUTER_SHARE = 1 / 3
"""Of the view, on each side. A head between those gains little by aiming, however narrow the view is."""


def check(finder: Finder, clip: Clip) -> Check:
    survey = finder.survey(clip)
    spots = tuple(_spot(face, clip) for face in survey.faces[: Check.MAX_SPOTS])
    if survey.people != 1 or not survey.faces:
        return Check(advice=_without_a_face(survey.people, clip), people=survey.people, spots=spots)
    [face] = survey.faces
    faces_mm = finder.average_face.align(survey.crop(clip), face)
    measures = Measures(
        distance_mm=round(face.distance_mm),
        face_px=round(FACE_WIDTH_MM * clip.intrinsics.fx / face.origin_mm[2]),
        turn_degrees=round(face.turn_degrees),
        noise_mm=round(min(roughness_mm(mean_face(faces_mm)), Measures.MAX_NOISE_MM), 2),
        holes_percent=round(100 * np.isnan(faces_mm[:, EYES | MOUTH]).mean()),
    )
    edge = _edge_too_near(face, clip)
    advice = advise(measures, _way_to_the_front(face), at_the_edge=edge is not None)
    return Check(advice=advice, people=1, spots=spots, measures=measures, edge=edge if advice is Advice.AIM else None)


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
