"""Simulated faces of every act, which ship with Mien so that fine-tuning can keep what a home's recordings lack."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from recognition.arrays import Floats
from recognition.evaluation.dataset import Dataset, LabelledClip
from recognition.faces.finder import Finder
from recognition.faces.frontal import mean_face
from recognition.model_file import SHIPPED, Manifest, ModelFile
from recognition.simulation.acts import CONTORTION, expression_of
from recognition.simulation.studio import Studio
from recognition.training.examples import FRAMES
from recognition.training.labelled_faces import film_person
from recognition.training.parallel import simulate

FIRST_PERSON = 900_000
"""Above those whom the network learnt from, and below those of `simulate` and the benchmarks."""
PEOPLE, CLIPS_EACH = 140, 10
CHECKS_ONE_IN = 4
STEPS_PER_MM = 4
UNSEEN = np.iinfo(np.int16).min
UNUSED_COLUMNS = 6
"""At each side. The network does not look there."""


@dataclass(frozen=True)
class Rehearsal:
    practice: Dataset
    check: Dataset
    """Other people, whom fine-tuning never sees. They show what it has forgotten."""

    @classmethod
    def load(cls) -> Self:
        arrays = ModelFile.load(SHIPPED / "rehearsal.npz").arrays
        people = arrays["people"]
        resting_mm = _unpacked(arrays["resting"])[people]
        faces_mm = _unpacked(arrays["changes"]) + np.nan_to_num(resting_mm)
        clips = Dataset(faces_mm[:, None], arrays["expressions"], people.astype(str), resting_mm)
        checks = people % CHECKS_ONE_IN == people // CHECKS_ONE_IN % 2  # From each face model in turn.
        return cls(clips[~checks], clips[checks & (clips.expressions != CONTORTION)])


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of people. A face is kept as its change from rest, which compresses better."""
    average = Finder.load().average_face

    def one(rng: Generator, index: int) -> tuple[Floats, list[LabelledClip]]:
        resting, clips = film_person(rng, studio.person(FIRST_PERSON + index), average, CLIPS_EACH, FRAMES)
        rest_mm = np.nan_to_num(_unpacked(_packed(resting.face_mm)))
        changes = [(mean_face(clip.faces_mm) - rest_mm, expression_of(clip.shot.act), str(index)) for clip in clips]
        return resting.face_mm, changes

    people = simulate(one, max(math.ceil(PEOPLE * effort), 2), seed, "Simulating people")
    changes_mm, expressions, whose = zip(*(clip for _, clips in people for clip in clips), strict=True)
    arrays = {
        "resting": _packed(np.array([resting_mm for resting_mm, _ in people])),
        "changes": _packed(np.array(changes_mm)),
        "expressions": np.array(expressions),
        "people": np.array(whose).astype(np.int32),
    }
    return ModelFile(Manifest(kind="rehearsal", name="rehearsal"), arrays)


def _packed(heights_mm: Floats) -> NDArray[np.int16]:
    steps = np.nan_to_num(np.round(heights_mm * STEPS_PER_MM), nan=UNSEEN).astype(np.int16)
    steps[..., :UNUSED_COLUMNS] = steps[..., -UNUSED_COLUMNS:] = UNSEEN
    return steps


def _unpacked(steps: NDArray[np.int16]) -> Floats:
    return np.where(steps == UNSEEN, np.nan, steps / STEPS_PER_MM).astype(np.float32)
