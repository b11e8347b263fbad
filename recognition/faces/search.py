"""Searching one frame for heads, with a small network that screens places and a larger one that judges them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.faces import glimpses
from recognition.faces.candidates import Outline
from recognition.faces.dark_heads import dark_candidates, may_be_a_shadow
from recognition.faces.false_heads import FalseHead
from recognition.faces.glimpses import Viewpoints
from recognition.faces.heads import (
    IS_HEAD,
    MAY_BE_HEAD,
    MAY_BE_HEAD_IN_A_CHECKED_ROOM,
    SURELY_A_PERSON,
    Head,
    believed,
    count,
)
from recognition.faces.pose import Pose
from recognition.faces.turning import ANY_WAY_UP, QUARTER_TURNS, quarter_of, turned
from recognition.runtime import Network

# Log odds that something is a head.
PASSES_SCREEN, PASSES_SCREEN_ON_A_BODY = -2.0, 0.0
WORTH_A_SECOND_LOOK = -1.0
OFF_CENTRE = 4.0  # What a first look may lose by its aim. Only a checked room can afford to allow for it.
SELDOM_A_THING = 5.5
FAINTLY = -5.0  # Worth learning in an empty room.
DARK_BONUS = 2.0  # The judge never learnt heads that return no depth, and thinks too little of them.

BEHIND_THE_SURFACE_MM = 70
SHOULDERS_WITHIN_MM = 500
BESIDE_A_HEAD_MM, PILLOW_WITHIN_MM = 145, 250


@dataclass(eq=False)
class Search:
    screen: Network
    judge: Network
    frame_mm: Depth
    camera: Intrinsics
    candidates_mm: Floats
    is_whole: bool = True
    """Whether the candidates are those of the whole frame, and not only of where it has changed."""
    false_heads: Sequence[FalseHead] | None = None

    _found: list[Head] = field(default_factory=list, init=False)
    _heads: list[Head] = field(default_factory=list, init=False)

    def heads(self, known: list[Head], *, quick: bool) -> list[Head]:
        """The `known` heads and those among the candidates, the surest first."""
        self._found, self._heads = list(known), known
        self._look(first := known[0].quarter if known else 0)
        if not (quick and count(self._heads)):
            for quarter in sorted(set(ANY_WAY_UP) - {first}):
                self._look(quarter)
        elif (surest := self._heads[0]).quarter != first and not self._lies_across(surest):
            self._look(surest.quarter)
        if self.false_heads is not None:  # Screens and windows are holes too, so they must have been learnt.
            self._add([dark for dark in self._dark() if not self._is_a_shadow(dark)])
        return self._heads

    def likenesses(self) -> list[Head]:
        """All that is even faintly like a head, any way up."""
        heads = self._dark(FAINTLY)
        for quarter in ANY_WAY_UP:
            views = self._views(quarter)
            odds = self._screened(views)
            heads += self._judged(views[odds > PASSES_SCREEN], WORTH_A_SECOND_LOOK)
            # The rest are of a head's size too, and noise or a neighbour may later lift them.
            centres_mm = views.anchors_mm + views.axes[..., 2] * BEHIND_THE_SURFACE_MM
            rest = zip(np.minimum(odds, WORTH_A_SECOND_LOOK).tolist(), centres_mm, -views.axes[..., 1], strict=True)
            heads += [Head(each, centre_mm, None, up, quarter) for each, centre_mm, up in rest if each > FAINTLY]
        return heads

    def _look(self, quarter: int) -> None:
        views = self._clear_of_heads(self._views(quarter))
        odds = self._screened(views)
        passed = np.argsort(-odds)[: np.count_nonzero(odds > PASSES_SCREEN)]
        if not count(self._heads):  # A head gives several candidates. Judging the likeliest first spares the others.
            self._add(self._judged(views[passed[:1]]))
            passed = passed[1:]
        if count(self._heads):
            is_on_the_body = self._heads[0].has_body_at(views.anchors_mm[passed])
            passed = passed[(odds[passed] > PASSES_SCREEN_ON_A_BODY) | ~is_on_the_body]
        self._add(self._judged(self._clear_of_heads(views[passed])))

    def _views(self, quarter: int) -> Viewpoints:
        """A whole frame is turned first, so that it gives the same candidates however the sensor is mounted."""
        if not (quarter and self.is_whole):
            return Viewpoints.turned(self.candidates_mm, quarter)
        clip = turned(Clip(self.frame_mm[None], self.camera), quarter)
        points_mm = Outline(clip.frames_mm[0], clip.intrinsics).candidates()
        return Viewpoints.turned(points_mm @ QUARTER_TURNS[quarter].T, quarter)

    def _clear_of_heads(self, views: Viewpoints) -> Viewpoints:
        for head in self._heads:
            if head.is_sure and len(views):
                views = views[head.is_apart_from(views.anchors_mm)]
        return views

    def _add(self, heads: list[Head]) -> None:
        if heads:
            self._found += [head for head in heads if not self._is_a_thing(head)]
            self._heads = believed(self._found, is_checked=self.false_heads is not None)

    def _is_a_thing(self, head: Head) -> bool:
        if not self.false_heads or head.log_odds > SURELY_A_PERSON:
            return False
        nearest = min(self.false_heads, key=lambda thing: math.dist(thing.centre_mm, head.centre_mm))
        sides, strictly = 0 if head.is_sure else 1, head.log_odds > SELDOM_A_THING
        return nearest.explains(head.centre_mm, self.frame_mm, self.camera, hidden_sides=sides, strictly=strictly)

    def _is_a_shadow(self, dark: Head) -> bool:
        if any(head.is_beside(dark.centre_mm) for head in self._heads):
            return True
        return dark.log_odds < MAY_BE_HEAD and may_be_a_shadow(self.frame_mm, self.camera, dark.centre_mm)

    def _lies_across(self, head: Head) -> bool:
        """Whether a head is on its side with a pillow on both sides of it, and so says nothing of the mounting."""
        beside_px = self.camera.project(head.centre_mm + np.outer((-1, 1), (0, BESIDE_A_HEAD_MM, 0)))
        columns, rows = np.clip(beside_px, 0, np.subtract(self.frame_mm.shape[::-1], 1)).astype(int).T
        behind_mm = self.frame_mm[rows, columns] - head.centre_mm[2]
        return head.quarter % 2 == 1 and bool((abs(behind_mm) < PILLOW_WITHIN_MM).all())

    def _screened(self, views: Viewpoints) -> Floats:
        if not len(views):
            return np.empty(0)
        return self.screen(views.glimpses(self.frame_mm, self.camera, 2))[:, glimpses.IS_HEAD]

    def _judged(self, views: Viewpoints, least: float = MAY_BE_HEAD_IN_A_CHECKED_ROOM) -> list[Head]:
        if not len(views):
            return []
        first = self.judge(views.glimpses(self.frame_mm, self.camera))
        likely = first[:, glimpses.IS_HEAD] > (WORTH_A_SECOND_LOOK if self.false_heads is None else least - OFF_CENTRE)
        if not likely.any():
            return []
        first, views = first[likely], views[likely]
        again = views.second_look(first)
        answers = self.judge(again.glimpses(self.frame_mm, self.camera))
        odds = (first[:, glimpses.IS_HEAD] + answers[:, glimpses.IS_HEAD]) / 2
        judged = zip(odds.tolist(), -views.axes[..., 1], again.anchors_mm, again.axes, answers, strict=True)
        return [_head(log_odds, quarter_of(up), *view) for log_odds, up, *view in judged if log_odds > least]

    def _dark(self, least: float = MAY_BE_HEAD_IN_A_CHECKED_ROOM) -> list[Head]:
        """Heads that return no depth. They are never sure, and have no face."""
        holes_mm, heads = dark_candidates(self.frame_mm, self.camera), []
        if not self.is_whole:  # A real room has many holes. One that has just come has shoulders that have too.
            apart_mm = np.linalg.norm(holes_mm[:, None] - self.candidates_mm, axis=-1)
            holes_mm = holes_mm[(apart_mm < SHOULDERS_WITHIN_MM).any(axis=1)]
        for quarter in ANY_WAY_UP:
            heads += self._judged(Viewpoints.turned(holes_mm, quarter), least - DARK_BONUS)
        return [replace(head, log_odds=min(head.log_odds + DARK_BONUS, IS_HEAD), face=None) for head in heads]


def _head(log_odds: float, seen_at: int, anchor_mm: Floats, axes: Floats, answer: Floats) -> Head:
    centre_mm, nose_mm = (anchor_mm + axes @ answer[at] * glimpses.UNIT_MM for at in (glimpses.CENTRE, glimpses.NOSE))
    (ux, uy, uz), (ox, oy, oz) = up, out = answer[glimpses.UP].tolist(), answer[glimpses.OUT].tolist()
    head = Head(log_odds, centre_mm, None, axes @ up / math.hypot(ux, uy, uz, 1e-6), seen_at)
    if answer[glimpses.SHOWS_FACE] < 0:
        return head
    across = uy * oz - uz * oy, uz * ox - ux * oz, ux * oy - uy * ox  # `np.cross` takes as long as a network's layer.
    _, left, right = cv2.SVDecomp(np.array([across, up, out]).T)
    return replace(head, face=Pose(axes @ left @ right, nose_mm))
