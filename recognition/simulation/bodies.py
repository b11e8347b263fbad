"""Bodies, and the chairs and beds that hold them.

Body axes have their origin at the centre of the head: +y up the spine and +z out of the chest.
"""

from enum import StrEnum

import numpy as np
from numpy.random import Generator

from recognition.faces.pose import rotation
from recognition.simulation.mesh import Mesh, box, join, rod, sheet, solid


class Posture(StrEnum):
    SEATED = "seated"
    LYING = "lying"
    STANDING = "standing"


def body(rng: Generator, posture: Posture) -> Mesh:
    """A clothed body from the neck down."""
    half_width, half_depth = rng.uniform(150, 205), rng.uniform(90, 140)
    shoulder_y, back = -rng.uniform(150, 255), -rng.uniform(10, 100)
    hip_y = shoulder_y - 500
    parts = [
        rod((0, -70, -15), (0, shoulder_y, back), rng.uniform(45, 62)),
        solid((half_width, 310, half_depth), side=rng.choice([3, 4]), plan=2.5, detail=32).at(
            (0, shoulder_y - 265, back + 15)
        ),
    ]
    if rng.random() < 0.4:
        parts.append(solid(rng.uniform((70, 25, 70), (105, 60, 105))).at((0, shoulder_y + 50, back)))  # A collar.
    for side in (-1, 1):
        shoulder = np.array([side * half_width, shoulder_y - 40, back])
        elbow = shoulder + (side * rng.uniform(10, 90), -270, rng.uniform(-30, 90))
        reach = rng.normal((0, -1, 0.4), 0.3 if posture is Posture.LYING else 0.7)
        wrist = elbow + 260 * reach / np.linalg.norm(reach)
        hip = np.array([side * 90, hip_y, back])
        knee = hip + ((0, -30, 430) if posture is Posture.SEATED else (0, -430, rng.normal(0, 50)))
        parts += [
            rod((side * 40, shoulder_y + rng.uniform(0, 25), back), shoulder, 45),
            rod(shoulder, elbow, rng.uniform(42, 68), detail=14),
            rod(elbow, wrist, rng.uniform(32, 45)),
            solid(rng.uniform(25, 55, 3)).at(wrist + 0.2 * (wrist - elbow)),
            rod(hip, knee, rng.uniform(70, 100), detail=14),
            rod(knee, knee + (0, -430, rng.normal(0, 60)), rng.uniform(50, 80), detail=14),
        ]
    return join(parts).rumpled(rng, rng.uniform(2, 13), 260).rumpled(rng, rng.uniform(0, 7), 80)


def chair(rng: Generator) -> Mesh:
    """A chair whose back may be low, high or winged, and may touch the head."""
    half_width, top = rng.uniform(230, 350), rng.uniform(-300, 300)
    behind = -rng.uniform(85, 190)
    parts = [
        solid((half_width, 450, 60), side=rng.choice([4, 8]), plan=4, detail=16).at((0, top - 450, behind - 60)),
        solid((half_width, 70, 280), side=6, plan=6).at((0, -860, 130)),
    ]
    winged = top > 80 and rng.random() < 0.4
    for side in (-1, 1):
        parts.append(rod((side * half_width, -600, behind), (side * half_width, -600, 320), rng.uniform(20, 70)))
        if winged:
            parts.append(solid((40, 260, 120), side=3).at((side * half_width, top - 270, behind + 60)))
    if top > 0 and rng.random() < 0.3:
        parts.append(_pillow(rng, 0.65).at((0, -30, behind - 35)))
    return join(parts).rumpled(rng, rng.uniform(0, 6), 300)


def bed(rng: Generator, *, occupied: bool = True) -> Mesh:
    """Mattress, headboard, a pillow that the head sinks into, and bedding that may reach the chin."""
    blanket = sheet(1100, 1700, detail=40).at((0, -850 - rng.uniform(135, 450), -200))
    x, y, _ = blanket.vertices_mm.T
    over_body = np.exp(-((x / rng.uniform(300, 420)) ** 4)) * np.interp(y, [-1900, -380, -130], [240, 340, 250])
    blanket = blanket.displaced(np.outer(over_body if occupied else 0 * x + 40, (0, 0, 1)))
    parts = [
        solid((rng.uniform(450, 700), 1050, 100), side=12, plan=12, detail=16).at((0, -750, -290)),
        box((520, 25, rng.uniform(150, 400))).at((0, rng.uniform(270, 400), -150)),
        _pillow(rng, 1).at(rng.normal((0, 20, -115), (60, 30, 15)), rotation(pitch=rng.uniform(0, 20))),
        blanket.rumpled(rng, rng.uniform(5, 22), 400).rumpled(rng, rng.uniform(2, 9), 130),
    ]
    return join(parts)


def _pillow(rng: Generator, size: float) -> Mesh:
    radii_mm = size * rng.uniform((260, 170, 60), (380, 260, 95))
    return solid(radii_mm, side=rng.choice([3, 4]), plan=2.5, detail=20).rumpled(rng, rng.uniform(3, 12), 250)
