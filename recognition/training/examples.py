"""What the network learns from: each clip's mean face, with its resting face and labels, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats, Integers, Mask
from recognition.faces.alignment import Target
from recognition.faces.frontal import SIZE, mean_face
from recognition.simulation.acts import expression_of
from recognition.simulation.studio import Studio
from recognition.training.labelled_faces import ACT_SHARES, bent_copies, film_person
from recognition.training.parallel import simulate

ACTS = tuple(ACT_SHARES)
CLIPS_EACH, BENT_EACH = 20, 14
FRAMES = (1, 1, 1, 1, 1, 1, 1, 3)
CHANGES_GLASSES_ONE_IN = 7
FLATTENED_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Examples:
    resting_mm: Floats
    """One for each person. The other arrays have a row for each clip."""
    people: Integers
    faces_mm: Floats
    acts: Integers
    """(clips, 2) positions in `ACTS`: the act, and the one blended into it or else the same again."""
    eyes_shut: Floats

    @classmethod
    def simulate(cls, studio: Studio, average: Target, people: int, seed: int) -> Self:
        def one(rng: Generator, number: int) -> "Examples":
            person = studio.person(number)
            if rng.random() < FLATTENED_SHARE:
                person = person.flattened(rng.uniform(0.7, 1))
            earlier = person.with_glasses_on_or_off(rng) if number % CHANGES_GLASSES_ONE_IN == 0 else None
            resting, clips = film_person(rng, person, average, CLIPS_EACH, FRAMES, earlier)
            clips += bent_copies(rng, person, resting, clips, BENT_EACH)
            acts = [ACTS.index(act) for clip in clips for act in (clip.shot.act, clip.shot.blend or clip.shot.act)]
            return cls(
                resting.face_mm[None],
                np.full(len(clips), number),
                np.array([mean_face(clip.faces_mm) for clip in clips], np.float16).reshape(-1, SIZE, SIZE),
                np.array(acts, int).reshape(-1, 2),
                np.array([clip.eyes_shut for clip in clips], np.float32),
            )

        return cls._joined(simulate(one, people, seed, "Simulating people"))

    @classmethod
    def _joined(cls, parts: Sequence["Examples"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def only(self, kept: Mask | Integers) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[kept] for field in fields(self)[1:]})

    def without(self, expression: str) -> Self:
        """Less every clip in which that expression has a part."""
        shows_it = np.array([expression_of(act) == expression for act in ACTS])
        return self.only(np.flatnonzero(~shows_it[self.acts].any(axis=1)))

    @property
    def pairs_mm(self) -> Floats:
        """(clips, 2, 64, 64): each face, and its resting face."""
        return np.stack([self.faces_mm, self.resting_mm[self.people]], axis=1)
