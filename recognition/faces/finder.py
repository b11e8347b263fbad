"""Finding every head in a clip, and the pose of each face, from depth alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from recognition.clip import Clip
from recognition.faces.alignment import Target
from recognition.faces.candidates import Outline
from recognition.faces.false_heads import FalseHead
from recognition.faces.heads import Head, count, surest_first
from recognition.faces.pose import HEAD_CENTRE_MM, Pose
from recognition.faces.search import Search
from recognition.faces.surface import shrink, step_for
from recognition.faces.turning import quarter_of, turned
from recognition.model_file import SHIPPED, ModelFile
from recognition.runtime import Network

CROP_REACH_MM = 150
CROP_BEHIND_MM = 250


@dataclass(frozen=True)
class Survey:
    people: int
    """The most heads in any one frame."""
    faces: tuple[Pose, ...]
    """The faces in the first frame, nearest first."""
    log_odds: float
    """Of the surest head in the first frame, or 0."""

    def crop(self, clip: Clip) -> Clip:
        """The nearest face's head alone and upright, no finer than it will be read, with the room behind it blanked."""
        middle_mm = self.faces[0].apply(HEAD_CENTRE_MM / 2)
        middle_px = clip.intrinsics.project(middle_mm)
        reach_px = CROP_REACH_MM * clip.intrinsics.fx / middle_mm[2]
        (left, top), (right, bottom) = np.maximum([middle_px - reach_px, middle_px + reach_px], 0).astype(int).tolist()
        step = step_for(middle_mm[2] / clip.intrinsics.fx)
        frames_mm = np.stack([shrink(frame_mm[None], step) for frame_mm in clip.frames_mm[:, top:bottom, left:right]])
        kept_mm = np.where(frames_mm < middle_mm[2] + CROP_BEHIND_MM, frames_mm.round(), 0).astype(np.uint16)
        head = Clip(kept_mm, clip.intrinsics.cropped(left, top).shrunk(step))
        return turned(head, quarter_of(self.faces[0].rotation[:, 1]))


class Finder:
    def __init__(self, file: ModelFile) -> None:
        self._search = partial(Search, Network(file.arrays["screen"]), Network(file.arrays["judge"]))
        self.average_face = Target(file.arrays["average_face_mm"])

    @classmethod
    def load(cls, path: Path = SHIPPED / "finder.npz") -> Self:
        return cls(ModelFile.load(path))

    def survey(self, clip: Clip, false_heads: Sequence[FalseHead] | None = None, *, quick: bool = False) -> Survey:
        """Search the first frame whole, and each later one wherever it has changed.

        `false_heads` is None for a room that was never checked while empty, where heads that return no depth are left
        out. `quick` is for reading a face, and not for deciding whether it may leave a room: once it has a sure head,
        it looks only upright and the way up that this head is.
        """
        first, camera = clip.frames_mm[0], clip.intrinsics
        searched = Outline(first, camera)
        heads = self._search(first, camera, searched.candidates(), false_heads=false_heads).heads([], quick=quick)
        faces = [self.average_face.fit_in(clip, head.face) for head in heads if head.face and head.is_sure]
        people, log_odds = count(heads), heads[0].log_odds if heads else 0
        for frame_mm in clip.frames_mm[1:]:
            outline = Outline(frame_mm, camera)
            changed = searched.catch_up_with(outline)
            if not changed.any() or not len(candidates_mm := outline.candidates(within=changed)):
                continue
            heads = [head for head in heads if outline.has_surface_before(head.centre_mm)]
            for head in heads:
                candidates_mm = candidates_mm[head.is_apart_from(candidates_mm)]
            search = self._search(frame_mm, camera, candidates_mm, is_whole=False, false_heads=false_heads)
            heads = search.heads(heads, quick=quick)
            people = max(people, count(heads))
        return Survey(people, tuple(sorted(faces, key=lambda face: face.distance_mm)), log_odds)

    def likenesses(self, clip: Clip) -> list[Head]:
        """All that is even faintly like a head, any way up, the likeliest first. Noise hides some in any one frame."""
        heads, camera = [], clip.intrinsics
        for frame_mm in clip.frames_mm:
            heads += self._search(frame_mm, camera, Outline(frame_mm, camera).candidates(), false_heads=()).likenesses()
        return surest_first(heads)
