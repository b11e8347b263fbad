"""From a raw clip to its one aligned face, or to the reason why there is none."""

from dataclasses import dataclass

from recognition.arrays import Floats
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.faces.finder import Finder
from recognition.faces.frontal import mean_face
from recognition.faces.quality import (
    MAX_GAP_FROM_AVERAGE_MM,
    MAX_GAP_FROM_REST_MM,
    fault_in_face,
    fault_in_pose,
    is_unlike,
    well_followed,
)
from recognition.faces.resting import RestingFace
from recognition.faces.sizing import Misfit, misfit
from recognition.reading import FoundFace, Reason, Status


@dataclass(frozen=True, eq=False)
class Inspection:
    status: Status
    found: tuple[FoundFace, ...]
    reason: Reason | None = None
    faces_mm: Floats | None = None
    """The (frames, 64, 64) aligned faces, if the status is `READ`."""


def inspect(
    finder: Finder, clip: Clip, resting: RestingFace | None = None, moments: int = FRAMES_PER_CLIP
) -> Inspection:
    survey = finder.survey(clip, quick=True)
    found = tuple(
        FoundFace(tuple(clip.intrinsics.project(face.origin_mm).round(1).tolist()), round(face.distance_mm))
        for face in survey.faces
    )
    if survey.people > 1:
        return Inspection(Status.SEVERAL_PEOPLE, found)
    if why := misfit(finder, clip, survey):
        return Inspection(
            Status.UNREADABLE, found, Reason.TOO_CLOSE if why is Misfit.TOO_CLOSE else Reason.NO_HUMAN_SIZE
        )
    if not found:
        return Inspection(Status.NO_FACE, found)
    if reason := fault_in_pose(survey.faces[0], clip.intrinsics):
        return Inspection(Status.UNREADABLE, found, reason)
    target = resting.target if resting else finder.average_face
    faces_mm = well_followed(target.align(clip, survey.faces[0], moments), target.face_mm)
    if len(faces_mm) < min(moments, len(clip.frames_mm)) / 2:
        return Inspection(Status.UNREADABLE, found, Reason.UNCERTAIN)
    face_mm = mean_face(faces_mm)
    if reason := fault_in_face(face_mm, target.face_mm):
        return Inspection(Status.UNREADABLE, found, reason)
    if is_unlike(face_mm, target.face_mm, MAX_GAP_FROM_REST_MM if resting else MAX_GAP_FROM_AVERAGE_MM):
        return Inspection(Status.UNREADABLE, found, Reason.UNCERTAIN)
    return Inspection(Status.READ, found, faces_mm=faces_mm)
