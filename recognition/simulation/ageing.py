"""What build, old age and illness do to a face at rest, as displacements of its vertices."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from recognition.arrays import Floats


@dataclass(frozen=True, eq=False)
class Skin:
    """A head's vertices, with the (x, y) of its left eyelid, brow and mouth corner."""

    vertices_mm: Floats
    eye: Floats
    brow: Floats
    mouth: Floats

    def near(self, start: ArrayLike, end: ArrayLike, width_mm: float) -> Floats:
        """How close each vertex of the face is to a line or its mirror image: 1 on it, fading over `width_mm`."""
        x, y, z = self.vertices_mm.T
        (x0, y0), (dx, dy) = np.asarray(start).tolist(), np.subtract(end, start).tolist()
        x, y = abs(x) - x0, y - y0
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        squared = ((x - along * dx) ** 2 + (y - along * dy) ** 2) / width_mm**2
        closeness: Floats = np.exp(-np.minimum(squared, 30)) * np.clip((z + 100) / 25, 0, 1)
        return closeness


def build(rng: Generator, skin: Skin) -> Floats:
    """A flatter or higher nose, fuller or leaner cheeks, and a face that falls away more or less at its sides."""
    nose = skin.near((0, 0), (0, 25), 14) * rng.uniform(-8, 2)
    cheeks = skin.near(skin.mouth + (14, 22), skin.mouth + (18, 10), 24) * rng.normal(0.5, 2)
    sides = skin.near((75, 70), (60, -60), 32) * rng.normal(0, 4)
    return np.outer(nose + cheeks + sides, (0, 0, 1))


def old_age(rng: Generator, skin: Skin, amount: float) -> Floats:
    """Folds, bags, hollows and sagging. `amount` is 0 for the young and about 1 at ninety."""
    eye, brow, mouth = skin.eye, skin.brow, skin.mouth
    forehead = brow[1] + rng.uniform(12, 20)
    # Where, how wide, and how far it moves down and out.
    marks: list[tuple[ArrayLike, ArrayLike, float, float, float]] = [
        ((19, -2), mouth + (7, -3), 3.5, 0, -2.5),  # nasolabial fold
        ((29, 0), mouth + (17, 0), 8, 2, 1.5),  # the cheek that hangs over it
        (mouth + (2, -3), mouth + (6, -25), 3.5, 0, -2),  # marionette line
        (mouth + (18, -18), mouth + (22, -28), 13, 5, 2.5),  # jowl
        (mouth + (24, 14), mouth + (30, 20), 13, 0, -3),  # hollow cheek
        (eye + (-8, -15), eye + (9, -15), 4.5, 0.5, 2),  # eye bag
        (eye + (-14, -17), eye + (4, -25), 3.5, 0, -1.5),  # tear trough
        (eye + (-6, 2), eye + (6, 2), 9, 0, -2),  # sunken eye
        (brow, brow + (22, -4), 11, 2.5, 0),  # drooping brow
        ((5, brow[1] - 6), (6, brow[1] + 10), 2.5, 0, -1.2),  # frown line
        ((0, forehead), (42, forehead - 2), 2.5, 0, -0.8),
        ((0, forehead + 10), (38, forehead + 8), 2.5, 0, -0.8),
        ((0, mouth[1]), mouth, 7, 1, -2),  # thin lips
    ]
    closeness = np.stack([skin.near(start, end, width) for start, end, width, _, _ in marks], axis=1)
    movements = np.array([(0, -down, out) for *_, down, out in marks]) * rng.uniform(0.1, 1.5, (len(marks), 1))
    return np.asarray(amount * closeness @ movements, np.float32)


def missing_teeth(rng: Generator, skin: Skin) -> Floats:
    """The lips sink, and the chin comes up and forward."""
    lips = skin.near((0, skin.mouth[1]), skin.mouth - (8, 0), 17)
    chin = skin.near((0, skin.mouth[1] - 40), (20, skin.mouth[1] - 38), 24)
    return np.outer(lips, (0, 0, -rng.uniform(3, 8))) + np.outer(chin, (0, rng.uniform(2, 7), rng.uniform(0, 3)))


def droop(rng: Generator, skin: Skin, side: Floats) -> Floats:
    """Cheek and mouth corner hang where `side` is 1, as after a stroke."""
    cheek = skin.near(skin.mouth, skin.mouth + (12, 28), 22)
    return np.outer(cheek * side, (0, -rng.uniform(3, 8), -rng.uniform(0, 1.5)))
