"""Learning which things in an empty room could pass for heads."""

import math

from recognition.clip import Clip
from recognition.faces.false_heads import SAME_PLACE_MM, FalseHead
from recognition.faces.finder import Finder
from recognition.faces.heads import SURELY_A_PERSON


def learn(finder: Finder, clip: Clip) -> tuple[FalseHead, ...] | None:
    """Those that keep still all through the clip, the likeliest first, or None if somebody is there after all."""
    things: list[FalseHead] = []
    for head in finder.likenesses(clip):
        if any(math.dist(head.centre_mm, thing.centre_mm) < 0.8 * SAME_PLACE_MM for thing in things):
            continue
        thing = FalseHead.measure(clip.frames_mm, clip.intrinsics, head.centre_mm)
        if head.log_odds > SURELY_A_PERSON or (head.is_sure and not thing):
            return None
        if thing:
            things.append(thing)
        if len(things) == FalseHead.MAX_IN_A_ROOM:
            break
    return tuple(things)
