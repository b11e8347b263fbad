"""The colours of a simulated head, painted on its face model's mean shape so that they move with the skin."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from recognition.arrays import Floats, Integers, Mask
from recognition.simulation.face_model import ACTIONS, FaceModel
from recognition.simulation.mesh import Material, smooth_field

# Shares of red, green and blue light that each surface returns.
PALE_SKIN, DARK_SKIN = np.array([0.72, 0.49, 0.39]), np.array([0.2, 0.1, 0.06])
HAIRS = np.array([[0.02, 0.02, 0.02], [0.08, 0.04, 0.02], [0.2, 0.07, 0.03], [0.3, 0.2, 0.09], [0.25, 0.25, 0.25]])
IRISES = np.array([[0.05, 0.02, 0.01], [0.12, 0.06, 0.02], [0.08, 0.13, 0.2], [0.08, 0.11, 0.06]])
EYE_WHITE, TEETH, INSIDE_MOUTH, BLACK = (0.55, 0.52, 0.5), (0.62, 0.58, 0.47), (0.1, 0.015, 0.02), (0.01, 0.01, 0.01)


@dataclass(frozen=True, eq=False)
class Complexion:
    skin: Floats
    lips: Floats
    hair: Floats
    iris: Floats
    brow_mm: float
    mottling_seed: int

    @classmethod
    def of(cls, number: int) -> Self:
        """The colours of the studio's person with that number."""
        rng = np.random.default_rng([number, 1])
        skin = (PALE_SKIN + rng.random() * (DARK_SKIN - PALE_SKIN)) * rng.normal(1, 0.02, 3)
        lips = skin * np.array([0.85, 0.5, 0.6]) ** rng.uniform(0.6, 1.4)
        return cls(skin, lips, rng.choice(HAIRS), rng.choice(IRISES), rng.uniform(3, 5.5), int(rng.integers(1 << 32)))

    def paint(self, model: FaceModel, points_mm: Floats, vertices: Integers, materials: Integers) -> Floats:
        """(n, 3) colours, for points of the mean shape that lie beside `vertices` on triangles of `materials`."""
        anatomy = _anatomy(model)
        side, y, z = abs(points_mm[:, 0]), points_mm[:, 1], points_mm[:, 2]
        colours = self.skin * (1 + 0.04 * smooth_field(np.random.default_rng(self.mottling_seed), points_mm, 25))

        def tint(colour: Floats | tuple[float, ...], cover: Floats | Mask) -> None:
            covered = cover > 0
            colours[covered] += np.minimum(cover[covered, None], 1) * (colour - colours[covered])

        def ellipse(x_mm: float, y_mm: Floats | float, half_width_mm: float, half_height_mm: float) -> Floats:
            """A cover that fades out over about two millimetres, on the front of the head only."""
            reach = np.hypot((side - x_mm) / half_width_mm, (y - y_mm) / half_height_mm)
            return np.asarray(((1 - reach) * half_height_mm / 2 + 0.5) * (z > -110))

        eye_x, eye_y = anatomy.pupil_mm
        tint(self.skin * (0.6, 0.52, 0.52), 0.15 * ellipse(eye_x, eye_y, 19, 12))
        tint(self.hair * 0.6, ellipse(eye_x + 2, eye_y + 21 - (side - eye_x - 5) ** 2 / 90, 22, self.brow_mm))
        tint(self.lips, ellipse(0, anatomy.lips_y_mm, 25, 9.5))
        behind_lips = (z < -27 - side**2 / 60) & (z > -110) & (abs(y - anatomy.lips_y_mm) < np.minimum(-z / 3, 22))
        tint(INSIDE_MOUTH, behind_lips & (side < 27) | (materials == Material.MOUTH))
        tint(TEETH, materials == Material.TEETH)
        on_eyeball = np.isin(vertices, anatomy.eyeballs)
        tint(EYE_WHITE, on_eyeball)
        tint(self.iris, on_eyeball * ellipse(eye_x, eye_y, 6.5, 6.5))
        tint(BLACK, on_eyeball * ellipse(eye_x, eye_y, 2.2, 2.2))
        tint(self.hair, materials == Material.HAIR)
        tint(BLACK, materials == Material.GLASSES)
        return np.asarray(colours)


@dataclass(frozen=True, eq=False)
class _Anatomy:
    eyeballs: Integers
    pupil_mm: tuple[float, float]
    lips_y_mm: float


@cache
def _anatomy(model: FaceModel) -> _Anatomy:
    """Eyeballs are the loose parts above the nose, and the lips meet at the top of what the lower lip's roll moves."""
    points, triangles = model.mean.vertices_mm, model.mean.triangles
    edges = (triangles.ravel(), np.roll(triangles, 1, axis=1).ravel())
    _, parts = connected_components(coo_array((np.ones(triangles.size), edges), shape=(len(points), len(points))))
    eyeballs = np.flatnonzero((parts != parts[model.landmarks["nose"]]) & (points[:, 1] > 0))
    pupil = [float(along.min() + along.max()) / 2 for along in abs(points[eyeballs, :2]).T]
    travel = np.linalg.norm(model.actions_mm[ACTIONS.index("mouthRollLower")], axis=1)
    return _Anatomy(eyeballs, (pupil[0], pupil[1]), float(points[travel > 0.6 * travel.max(), 1].max()))
