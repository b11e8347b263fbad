"""What the simulator needs of a 3-D face model. Everything is in face axes and millimetres."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.simulation.mesh import Mesh

Sex = Literal["female", "male"]

PAIRED = (
    "browDown", "browInnerUp", "browOuterUp", "cheekPuff", "cheekSquint", "eyeBlink", "eyeSquint", "eyeWide",
    "mouthDimple", "mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch", "mouthUpperUp",
    "noseSneer", "eyeLookDown",
)  # fmt: skip
SINGLE = (
    "jawForward", "jawLeft", "jawOpen", "jawRight", "mouthClose", "mouthFunnel", "mouthLeft", "mouthPucker",
    "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
)  # fmt: skip
ACTIONS = (*(f"{name}_{side}" for name in PAIRED for side in "LR"), *SINGLE)
"""The facial actions that both models have. The person's left is +x."""


def weights(**amounts: float) -> Floats:
    """One weight for each of `ACTIONS`. The name of a pair stands for both of its sides."""
    if unknown := amounts.keys() - {*ACTIONS, *PAIRED}:
        raise KeyError(unknown)
    return np.array([amounts.get(name, amounts.get(name.partition("_")[0], 0)) for name in ACTIONS], np.float32)


@dataclass(frozen=True, eq=False)
class FaceModel:
    name: str
    mean: Mesh
    actions_mm: Floats
    """(actions, vertices, 3): how far each of `ACTIONS` moves each vertex at full strength."""
    draw: Callable[[Generator, float], tuple[Floats, Sex | None]]
    """The vertices of a random head of a given age in years, and its sex if the model knows of that."""

    def movement_mm(self, action_weights: Floats) -> Floats:
        moved: Floats = np.tensordot(action_weights.astype(np.float32), self.actions_mm, 1)
        return moved

    @cached_property
    def landmarks(self) -> dict[str, int]:
        """The vertices of the nose tip and of the left eyelid, brow and mouth corner, known by what moves them."""
        moved_by = {"eye": "eyeBlink_L", "brow": "browDown_L", "mouth": "mouthSmile_L"}
        travel = np.linalg.norm(self.actions_mm, axis=-1)
        found = {name: int(travel[ACTIONS.index(action)].argmax()) for name, action in moved_by.items()}
        return found | {"nose": int(self.mean.vertices_mm[:, 2].argmax())}
