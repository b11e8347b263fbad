"""Simulated faces of every act, which ship with Mien so that fine-tuning can keep what a home's recordings lack."""

import math
from dataclasses import dataclass
from pathlib import Path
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
RESTING_STEP_MM = 0.25
KNEE_MM, FINEST_MM = 2, 0.3
"""A change from rest takes one byte. Its steps are `FINEST_MM` near zero, and grow with it beyond the knee."""
UNUSED_COLUMNS = 6
"""At each side. The network does not look there."""


@dataclass(frozen=True)
class Rehearsal:
    practice: Dataset
    check: Dataset
    """Other people, whom fine-tuning never sees. They show what it has forgotten."""

    @classmethod
    def load(cls, path: Path = SHIPPED / "rehearsal.npz") -> Self:
        arrays = ModelFile.load(path).arrays
        people = arrays["people"]
        resting_mm = _unpacked(arrays["resting"], RESTING_STEP_MM)[people]
        faces_mm = KNEE_MM * np.sinh(_unpacked(arrays["changes"], FINEST_MM / KNEE_MM)) + np.nan_to_num(resting_mm)
        clips = Dataset(faces_mm[:, None], arrays["expressions"], people.astype(str), resting_mm)
        checks = people % CHECKS_ONE_IN == people // CHECKS_ONE_IN % 2  # From each face model in turn.
        return cls(clips[~checks], clips[checks & (clips.expressions != CONTORTION)])


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of people. A face is kept as its change from rest, which compresses better."""
    average = Finder.load().average_face

    def one(rng: Generator, index: int) -> tuple[Floats, list[LabelledClip]]:
        resting, clips = film_person(rng, studio.person(FIRST_PERSON + index), average, CLIPS_EACH, FRAMES)
        rest_mm = np.nan_to_num(_unpacked(_packed(resting.face_mm, RESTING_STEP_MM, np.int16), RESTING_STEP_MM))
        changes = [(mean_face(clip.faces_mm) - rest_mm, expression_of(clip.shot.act), str(index)) for clip in clips]
        return resting.face_mm, changes

    people = simulate(one, max(math.ceil(PEOPLE * effort), 2), seed, "Simulating people")
    changes_mm, expressions, whose = zip(*(clip for _, clips in people for clip in clips), strict=True)
    arrays = {
        "resting": _packed(np.array([resting_mm for resting_mm, _ in people]), RESTING_STEP_MM, np.int16),
        "changes": _packed(np.arcsinh(np.array(changes_mm) / KNEE_MM), FINEST_MM / KNEE_MM, np.int8),
        "expressions": np.array(expressions),
        "people": np.array(whose).astype(np.int32),
    }
    return ModelFile(Manifest(kind="rehearsal", name="rehearsal"), arrays)


def _packed(faces: Floats, step: float, kind: type[np.int8 | np.int16]) -> NDArray[np.integer]:
    """The lowest number of its kind stands for what was not seen."""
    unseen = np.iinfo(kind).min
    steps: NDArray[np.integer] = np.nan_to_num(np.round(faces / step), nan=unseen).astype(kind)
    steps[..., :UNUSED_COLUMNS] = steps[..., -UNUSED_COLUMNS:] = unseen
    return steps


def _unpacked(steps: NDArray[np.integer], step: float) -> Floats:
    return np.where(steps == np.iinfo(steps.dtype).min, np.nan, steps * step).astype(np.float32)
