"""Why no head is plain to see: it is too close, or the stated camera or depth unit makes it of no human size."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from recognition.clip import Clip
from recognition.faces.candidates import NEAREST_MM
from recognition.faces.dark_heads import dark_candidates
from recognition.faces.finder import Finder, Survey
from recognition.faces.heads import SURELY_A_PERSON

PLAIN_TO_SEE, BETTER_BY = 7.5, 4.0
"""Log odds of a head."""
HUMAN_RANGE = 1.4
"""No head is this many times larger or smaller than the average."""
FOCAL_FACTORS = (1 / 2.8, 1 / 2, 1 / 1.45, 1.45, 2, 2.8)
NEAR_THINGS_AT_MM = (350, 470, 630, 850, 1150, 1550)
TOO_CLOSE_SHARE = 0.25
BLIND_WITHIN_MM = 500
"""Sensors measure nothing nearer than about this, so a head that is too close may be a hole."""


class Misfit(Enum):
    TOO_CLOSE = auto()
    TOO_SMALL = auto()
    TOO_LARGE = auto()


def misfit(finder: Finder, clip: Clip, survey: Survey) -> Misfit | None:
    """Search the first frame again as other cameras and units would have it, unless `survey` left no doubt."""
    if survey.log_odds > PLAIN_TO_SEE:
        return None
    frame_mm, to_beat, why = clip.frames_mm[0], max(SURELY_A_PERSON, survey.log_odds + BETTER_BY), None
    for size, other in _otherwise(Clip(frame_mm[None], clip.intrinsics)):
        if (log_odds := finder.survey(other, quick=True).log_odds) > to_beat:
            to_beat, why = log_odds, size
    if why or survey.people:
        return why
    fills_the_view = ((frame_mm > 0) & (frame_mm <= NEAREST_MM)).mean() > TOO_CLOSE_SHARE
    is_a_hole = (dark_candidates(frame_mm, clip.intrinsics)[:, 2] < BLIND_WITHIN_MM).any()
    return Misfit.TOO_CLOSE if fills_the_view or is_a_hole else None


def _otherwise(clip: Clip) -> Iterator[tuple[Misfit, Clip]]:
    frames_mm, lens = clip.frames_mm, clip.intrinsics
    some_mm = frames_mm[:, ::4, ::4]
    if not some_mm.any():
        return
    for factor in FOCAL_FACTORS:
        other = replace(lens, fx=lens.fx * factor, fy=lens.fy * factor)
        yield Misfit.TOO_LARGE if factor > 1 else Misfit.TOO_SMALL, Clip(frames_mm, other)
    for factor in np.divide(NEAR_THINGS_AT_MM, np.percentile(some_mm[some_mm > 0], 2)):
        if max(factor, 1 / factor) > HUMAN_RANGE:
            scaled_mm = np.minimum(frames_mm * np.float32(factor) + 0.5, np.iinfo(np.uint16).max).astype(np.uint16)
            yield Misfit.TOO_SMALL if factor > 1 else Misfit.TOO_LARGE, Clip(scaled_mm, lens)
