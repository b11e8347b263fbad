"""One picture of what Mien sees in a depth frame."""

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.clip import Clip
from recognition.faces.finder import Finder
from recognition.features.ldpp import ldpp
from recognition.features.relief import Relief
from recognition.step import Array

HEIGHT_PX, CAPTION_PX, GAP_PX = 448, 36, 8
WHITE = (255, 255, 255)


def illustrate(finder: Finder, clip: Clip) -> Array:
    """BGR panels: the first frame with each nose ringed, then the nearest face, readable or not, and its LDPP map."""
    frame_mm, faces = clip.frames_mm[0], finder.survey(clip).faces
    scene = _enlarged(_pseudo_colour(np.where(frame_mm > 0, -frame_mm.astype(np.float32), np.nan)))
    for face in faces:
        nose_px = clip.intrinsics.project(face.origin_mm)
        column, row = (round((along + 0.5) * HEIGHT_PX / len(frame_mm)) for along in nose_px)
        cv2.circle(scene, (column, row), 9, WHITE, 2, cv2.LINE_AA)
    panels = {"Depth: near is red": scene}
    if faces:
        aligned_mm = finder.average_face.align(clip, faces[0])
        codes = ldpp(Relief(margin_px=0).transform(aligned_mm)[0])
        panels["Aligned face"] = _enlarged(_pseudo_colour(aligned_mm[0]))
        panels["LDPP codes"] = _enlarged(cv2.cvtColor(codes, cv2.COLOR_GRAY2BGR))
    return np.hstack([_captioned(panel, caption) for caption, panel in panels.items()])


def _pseudo_colour(nearness: Floats) -> Array:
    """Colours go by rank, so that a face keeps its relief in front of a distant wall. Holes are black."""
    seen = np.isfinite(nearness)
    ranks = np.searchsorted(np.sort(nearness[seen]), nearness) / (seen.sum() + 1)
    return np.asarray(cv2.applyColorMap((256 * ranks).astype(np.uint8), cv2.COLORMAP_TURBO) * seen[..., None])


def _enlarged(picture: Array) -> Array:
    height, width, _ = picture.shape
    size = (max(1, round(width * HEIGHT_PX / height)), HEIGHT_PX)
    return cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _captioned(picture: Array, caption: str) -> Array:
    framed = cv2.copyMakeBorder(picture, CAPTION_PX, GAP_PX, GAP_PX, GAP_PX, cv2.BORDER_CONSTANT, value=WHITE)
    return cv2.putText(framed, caption, (GAP_PX, 25), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (40, 40, 40), 1, cv2.LINE_AA)
