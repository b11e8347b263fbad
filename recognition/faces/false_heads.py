"""Things in a room that could pass for heads, known by their place and size alone."""

from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import BaseModel, Field

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics

REACH_MM = 170
SAME_PLACE_MM = 110
"""Less than the reach, so that a person whose head is this near cannot but change the box."""
SAME_BOX_MM, SAME_BOX_SHARE = 6, 0.006
"""The share is of the distance."""
OUTWARDS = np.repeat((-1, 1), 3)

Millimetres = Annotated[int, Field(gt=-10_000, lt=10_000)]


class FalseHead(BaseModel, frozen=True):
    """A thing that could pass for a head. Millimetres from the sensor: x to the right, y down, z away."""

    MAX_IN_A_ROOM: ClassVar = 32

    centre_mm: tuple[Millimetres, ...] = Field(min_length=3, max_length=3, description="Its x, y and z.")
    box_mm: tuple[Millimetres, ...] = Field(
        min_length=6, max_length=6, description="Where its surface begins in x, y and z, and ends, from the centre."
    )

    @classmethod
    def measure(cls, frames_mm: Depth, camera: Intrinsics, centre_mm: Floats) -> Self | None:
        """What is at that place, if it is the same in every frame."""
        centre_mm = centre_mm.round()
        boxes_mm = np.array([_box(frame_mm, camera, centre_mm) for frame_mm in frames_mm])
        box_mm = boxes_mm.mean(axis=0)
        if not (abs(boxes_mm - box_mm) < _slack_mm(centre_mm)).all():
            return None
        return cls(centre_mm=centre_mm.tolist(), box_mm=box_mm.round().tolist())

    def explains(
        self, centre_mm: Floats, frame_mm: Depth, camera: Intrinsics, *, hidden_sides: int = 0, strictly: bool = False
    ) -> bool:
        """Whether a head that was found is this thing: it is at its place, and nothing there has changed in size.

        As many as `hidden_sides` of its box may have drawn in, as when the resident sits before a part of it.
        `strictly` halves the slack, since a real head can happen to be of nearly the same size.
        """
        own_mm, learnt_mm = np.array(self.centre_mm, float), np.array(self.box_mm)
        if np.linalg.norm(centre_mm - own_mm) >= SAME_PLACE_MM:
            return False
        growth_mm = (_box(frame_mm, camera, own_mm) - learnt_mm) * OUTWARDS
        slack_mm = _slack_mm(own_mm) / (2 if strictly else 1)
        return bool((growth_mm < slack_mm).all() and (growth_mm <= -slack_mm).sum() <= hidden_sides)


def _slack_mm(centre_mm: Floats) -> float:
    return float(SAME_BOX_MM + SAME_BOX_SHARE * centre_mm[2])


def _box(frame_mm: Depth, camera: Intrinsics, centre_mm: Floats) -> Floats:
    """The bounds of the surface near a point, from its mean and spread, which noise hardly moves. NaN if it is bare."""
    depth_mm = max(centre_mm[2], 2 * REACH_MM)
    middle_px, reach_px = camera.project(np.append(centre_mm[:2], depth_mm)), 1.3 * REACH_MM * camera.fx / depth_mm
    (left, top), (right, bottom) = np.clip(
        [middle_px - reach_px, middle_px + reach_px], 0, frame_mm.shape[::-1]
    ).astype(int)
    step = max(1, int(reach_px / 20))
    rows, columns = np.mgrid[top:bottom:step, left:right:step]
    offsets_mm = (camera.unproject(np.stack([columns, rows], -1), frame_mm[rows, columns]) - centre_mm).reshape(-1, 3)
    # The rim has little say, so that a wall at the very reach does not come and go with the noise.
    weights = np.clip(3 * (1 - np.linalg.norm(offsets_mm, axis=1) / REACH_MM), 0, 1)
    if not weights.any():
        return np.full(6, np.nan)
    mean_mm = np.average(offsets_mm, 0, weights)
    half_mm = np.sqrt(3 * np.average((offsets_mm - mean_mm) ** 2, 0, weights))
    return np.concatenate([mean_mm - half_mm, mean_mm + half_mm])
