"""A simulated person: a head of their own, a way of moving it, and what life has done to it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.simulation import ageing, attire
from recognition.simulation.face_model import ACTIONS, PAIRED, FaceModel, Sex, weights
from recognition.simulation.mesh import Material, Mesh, join, smooth_field

ELDER_YEARS = 70


class Trait(StrEnum):
    MISSING_TEETH = "missing teeth"
    DROOP = "one-sided droop"
    REDUCED_EXPRESSION = "reduced expression"
    DOWNTURNED_MOUTH = "turned-down mouth"
    GLASSES = "glasses"
    BALD = "bald"


# The share of the young and of elders who have each trait.
PREVALENCE = {
    Trait.MISSING_TEETH: (0.0, 0.3),
    Trait.DROOP: (0.02, 0.15),
    Trait.REDUCED_EXPRESSION: (0.05, 0.2),
    Trait.DOWNTURNED_MOUTH: (0.15, 0.5),
    Trait.GLASSES: (0.15, 0.3),
    Trait.BALD: (0.1, 0.2),
}


@dataclass(frozen=True, eq=False)
class Person:
    model: FaceModel
    age_years: int
    sex: Sex | None
    traits: frozenset[Trait]
    at_rest: Mesh
    """The head, numbered as the model's vertices are, followed by hair and glasses."""
    habits: Floats
    """How strongly this person makes each action."""
    mobility: Floats
    """(vertices, 3): how far their skin follows an action, along each axis."""
    lash_darkness: float
    """From 0 to 1."""

    def head(self, action_weights: Floats) -> Mesh:
        vertices_mm = self.at_rest.vertices_mm.copy()
        vertices_mm[: len(self.mobility)] += self.model.movement_mm(action_weights * self.habits) * self.mobility
        return Mesh(vertices_mm, self.at_rest.triangles, self.at_rest.materials)

    def with_glasses_on_or_off(self, rng: Generator) -> Self:
        if Trait.GLASSES in self.traits:
            changed = self.at_rest.only(self.at_rest.materials != Material.GLASSES)
        else:
            changed = join([self.at_rest, attire.glasses(rng, self.at_rest.vertices_mm[self.model.landmarks["eye"]])])
        return replace(self, at_rest=changed, traits=self.traits ^ {Trait.GLASSES})

    def flattened(self, share: float) -> Self:
        """With only this share of the relief. Many real faces are flatter than either face model's."""
        squeeze = np.array([1, 1, share], np.float32)
        at_rest = replace(self.at_rest, vertices_mm=self.at_rest.vertices_mm * squeeze)
        return replace(self, at_rest=at_rest, mobility=self.mobility * squeeze)

    def usual_strength(self, rng: Generator) -> float:
        return rng.uniform(0.3, 0.6) if Trait.REDUCED_EXPRESSION in self.traits else rng.uniform(0.35, 1.1)


def draw_person(rng: Generator, model: FaceModel, *, elder: bool) -> Person:
    age_years = int(rng.integers(ELDER_YEARS, 100) if elder else rng.integers(20, ELDER_YEARS))
    traits = frozenset(trait for trait, shares in PREVALENCE.items() if rng.random() < shares[elder])
    vertices, sex = model.draw(rng, age_years)
    # No face model spans all faces, so each head is also stretched and bent a little at random.
    vertices = vertices * (rng.normal(1, 0.025) * rng.normal((1.03, 1, 0.98), (0.04, 0.025, 0.04))).astype(np.float32)
    vertices += 1.2 * smooth_field(rng, vertices, 130) + 0.4 * smooth_field(rng, vertices, 45)
    vertices -= vertices[model.landmarks["nose"]]

    eye, brow, mouth = (vertices[model.landmarks[name]] for name in ("eye", "brow", "mouth"))
    skin = ageing.Skin(vertices, eye[:2], brow[:2], mouth[:2])
    change = ageing.old_age(rng, skin, float(np.interp(age_years, [30, 95], [0, 1.2])))
    change += model.movement_mm(weights(**{name: rng.normal(0, 0.08) for name in PAIRED}))
    change += ageing.build(rng, skin)
    mobility = 1 + 0.18 * smooth_field(rng, vertices, 110)
    head = Mesh(vertices, model.mean.triangles, model.mean.materials)
    if Trait.DOWNTURNED_MOUTH in traits:
        change += model.movement_mm(weights(mouthFrown=rng.uniform(0.3, 0.9), mouthShrugLower=rng.uniform(0, 0.3)))
    if Trait.MISSING_TEETH in traits:
        change += ageing.missing_teeth(rng, skin)
        head = head.only(head.materials != Material.TEETH)
    if Trait.DROOP in traits:
        side = 0.5 + 0.5 * np.tanh(vertices[:, 0] / rng.choice([-15, 15]))
        change += ageing.droop(rng, skin, side)
        mobility *= 1 - rng.uniform(0.4, 0.9) * side[:, None]

    parts = [head.displaced(change - change[model.landmarks["nose"]])]
    if Trait.BALD not in traits:
        parts.append(attire.hair(rng, vertices, brow[1]))
    if Trait.GLASSES in traits:
        parts.append(attire.glasses(rng, eye))
    habits = rng.normal(1, 0.08, len(ACTIONS))
    habits[ACTIONS.index("mouthClose")] = habits[ACTIONS.index("jawOpen")]
    return Person(model, age_years, sex, traits, join(parts), habits, mobility, rng.random())
