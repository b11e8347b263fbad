"""Finding every head in a clip, and the pose of each face, from depth alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from recognition.arrays import Depth, Floats, Mask
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.faces import glimpses
from recognition.faces.alignment import Target
from recognition.faces.candidates import Outline
from recognition.faces.glimpses import Viewpoints
from recognition.faces.pose import HEAD_CENTRE_MM, Pose, looking_along
from recognition.faces.surface import shrink, step_for
from recognition.model_file import SHIPPED, ModelFile
from recognition.runtime import Network

# Log odds that something is a head.
PASSES_SCREEN = -2.0
WORTH_A_SECOND_LOOK = -1.0
MAY_BE_HEAD = 1.5  # Enough to count as company: to read a visitor is worse than to miss a clip.
IS_HEAD = 3.5

SAME_HEAD_MM = (145, 145, 280)
CROP_REACH_MM = 150
CROP_BEHIND_MM = 250


@dataclass(frozen=True, eq=False)
class Head:
    log_odds: float
    centre_mm: Floats
    face: Pose | None
    """None for a head that is seen from behind."""

    @property
    def is_sure(self) -> bool:
        return self.log_odds > IS_HEAD

    def is_apart_from(self, points_mm: Floats) -> Mask:
        """Whether (..., 3) points could belong to another head. Depth is judged less surely than direction."""
        offsets_mm = (points_mm - self.centre_mm) @ looking_along(self.centre_mm)
        apart: Mask = np.linalg.norm(offsets_mm / SAME_HEAD_MM, axis=-1) > 1
        return apart


@dataclass(frozen=True)
class Survey:
    people: int
    """The most heads in any one frame."""
    faces: tuple[Pose, ...]
    """The faces in the first frame, nearest first."""

    def crop(self, clip: Clip) -> Clip:
        """The nearest face's head alone, no finer than it will be read, with the room behind it blanked."""
        middle_mm = self.faces[0].apply(HEAD_CENTRE_MM / 2)
        middle_px = clip.intrinsics.project(middle_mm)
        reach_px = CROP_REACH_MM * clip.intrinsics.fx / middle_mm[2]
        (left, top), (right, bottom) = np.maximum([middle_px - reach_px, middle_px + reach_px], 0).astype(int).tolist()
        step = step_for(middle_mm[2] / clip.intrinsics.fx)
        frames_mm = np.stack([shrink(frame_mm[None], step) for frame_mm in clip.frames_mm[:, top:bottom, left:right]])
        kept_mm = np.where(frames_mm < middle_mm[2] + CROP_BEHIND_MM, frames_mm.round(), 0).astype(np.uint16)
        return Clip(kept_mm, clip.intrinsics.cropped(left, top).shrunk(step))


class Finder:
    def __init__(self, file: ModelFile) -> None:
        self._screen, self._judge = Network(file.arrays["screen"]), Network(file.arrays["judge"])
        self.average_face = Target(file.arrays["average_face_mm"])

    @classmethod
    def load(cls, path: Path = SHIPPED / "finder.npz") -> Self:
        return cls(ModelFile.load(path))

    def survey(self, clip: Clip) -> Survey:
        """Search the first frame whole, and each later one wherever it has changed."""
        first, camera = clip.frames_mm[0], clip.intrinsics
        searched = Outline(first, camera)
        heads = self._heads(first, camera, searched.candidates())
        faces = [self.average_face.fit_in(clip, head.face) for head in heads if head.face and head.is_sure]
        people = _count(heads)
        for frame_mm in clip.frames_mm[1:]:
            outline = Outline(frame_mm, camera)
            changed = searched.catch_up_with(outline)
            if not changed.any() or not len(candidates_mm := outline.candidates(within=changed)):
                continue
            heads = [head for head in heads if outline.has_surface_before(head.centre_mm)]
            for head in heads:
                candidates_mm = candidates_mm[head.is_apart_from(candidates_mm)]
            heads = _distinct([*heads, *self._heads(frame_mm, camera, candidates_mm)])
            people = max(people, _count(heads))
        return Survey(people, tuple(sorted(faces, key=lambda face: face.distance_mm)))

    def _heads(self, frame_mm: Depth, camera: Intrinsics, candidates_mm: Floats) -> list[Head]:
        """The heads among the candidates, the surest first."""
        if not len(candidates_mm):
            return []
        views = Viewpoints.upright(candidates_mm)
        odds = self._screen(views.glimpses(frame_mm, camera, 2))[:, glimpses.IS_HEAD]
        views = views[np.argsort(-odds)[: np.count_nonzero(odds > PASSES_SCREEN)]]
        # A head gives several candidates. Judging the likeliest first spares judging the others.
        heads, others = self._judged(frame_mm, camera, views[:1]), views[1:]
        if heads and heads[0].is_sure:
            others = others[heads[0].is_apart_from(others.anchors_mm)]
        return _distinct([*heads, *self._judged(frame_mm, camera, others)])

    def _judged(self, frame_mm: Depth, camera: Intrinsics, views: Viewpoints) -> list[Head]:
        if not len(views):
            return []
        first = self._judge(views.glimpses(frame_mm, camera))
        likely = first[:, glimpses.IS_HEAD] > WORTH_A_SECOND_LOOK
        if not likely.any():
            return []
        first = first[likely]
        views = views[likely].second_look(first)
        answers = self._judge(views.glimpses(frame_mm, camera))
        odds = (first[:, glimpses.IS_HEAD] + answers[:, glimpses.IS_HEAD]) / 2
        judged = zip(odds.tolist(), views.anchors_mm, views.axes, answers, strict=True)
        return [_head(log_odds, *view) for log_odds, *view in judged if log_odds > MAY_BE_HEAD]


def _head(log_odds: float, anchor_mm: Floats, axes: Floats, answer: Floats) -> Head:
    centre_mm, nose_mm = (anchor_mm + axes @ answer[at] * glimpses.UNIT_MM for at in (glimpses.CENTRE, glimpses.NOSE))
    if answer[glimpses.SHOWS_FACE] < 0:
        return Head(log_odds, centre_mm, None)
    (ux, uy, uz), (ox, oy, oz) = up, out = answer[glimpses.UP].tolist(), answer[glimpses.OUT].tolist()
    across = uy * oz - uz * oy, uz * ox - ux * oz, ux * oy - uy * ox  # `np.cross` takes as long as a network's layer.
    _, left, right = cv2.SVDecomp(np.array([across, up, out]).T)
    return Head(log_odds, centre_mm, Pose(axes @ left @ right, nose_mm))


def _count(heads: list[Head]) -> int:
    """A doubtful head counts beside a sure one, but does not make an empty room occupied."""
    return len(heads) if any(head.is_sure for head in heads) else 0


def _distinct(heads: list[Head]) -> list[Head]:
    kept: list[Head] = []
    for head in sorted(heads, key=lambda head: -head.log_odds):
        if all(other.is_apart_from(head.centre_mm) for other in kept):
            kept.append(head)
    return kept
