"""Finds the face in colour frames with OpenCV's Viola-Jones cascade, and cuts it out at 64x64."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from recognition.arrays import Floats, Rgb
from recognition.reading import Status

FACE_PX = 64
SEARCH_PX = 480
SMALLEST_SHARE = 0.4
"""A box narrower than this share of the widest is a false alarm, or somebody in the background."""


@dataclass(frozen=True, eq=False)
class ColourFaces:
    """`faces` is (frames, 64, 64, 3), and `boxes` a typical frame's: (people, 3) column and row of centre, and side."""

    faces: Rgb
    boxes: Floats

    @property
    def problem(self) -> Status | None:
        return {0: Status.NO_FACE, 1: None}.get(len(self.boxes), Status.SEVERAL_PEOPLE)


def find_colour_faces(frames: Sequence[Rgb]) -> ColourFaces:
    """The faces of those frames that show exactly one. Most frames that show anybody say how many people there are."""
    found = [(frame, boxes) for frame in frames if len(boxes := _detect(frame))]
    alone = [(frame, boxes[0]) for frame, boxes in found if len(boxes) == 1]
    by_count = sorted((boxes for _, boxes in found), key=len) or [np.empty((0, 3))]
    usual = np.median([box for _, box in alone], axis=0) if alone else np.zeros(3)
    # The cascade's box jitters on a still head, so only a real move displaces the clip's usual one.
    faces = [_cut(frame, usual if np.abs(box - usual).max() < 0.1 * usual[2] else box) for frame, box in alone]
    return ColourFaces(np.array(faces, np.uint8), by_count[(len(by_count) - 1) // 2])


@cache
def _cascade() -> cv2.CascadeClassifier:
    return cv2.CascadeClassifier(str(files("cv2") / "data" / "haarcascade_frontalface_alt2.xml"))


def _detect(frame: Rgb) -> Floats:
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    scale = min(SEARCH_PX / max(grey.shape), 1)
    if min(grey.shape) * scale < 1:
        return np.empty((0, 3))
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    least = max(min(grey.shape) // 10, 30)
    corners = np.reshape(_cascade().detectMultiScale(grey, 1.1, minNeighbors=4, minSize=(least, least)), (-1, 4))
    boxes = np.column_stack([corners[:, :2] + corners[:, 2:] / 2, corners[:, 2]]) / scale
    return np.asarray(boxes[boxes[:, 2] >= SMALLEST_SHARE * boxes[:, 2].max(initial=0)])


def _cut(frame: Rgb, box: Floats) -> Rgb:
    column, row, side = box.tolist()
    patch = cv2.getRectSubPix(frame, (round(side), round(side)), (column - 0.5, row - 0.5))
    return np.asarray(cv2.resize(patch, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA), np.uint8)
