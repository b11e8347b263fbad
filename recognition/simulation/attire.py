"""What hides part of a head: hair, glasses and a hand. All in face axes."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.faces.pose import rotation
from recognition.simulation.mesh import Material, Mesh, join, rod, solid


def hair(rng: Generator, head_mm: Floats, brow_y_mm: float) -> Mesh:
    """A rumpled shell around the skull, open at the face, that may hang to the shoulders or end in a bun."""
    skull = head_mm[head_mm[:, 1] > brow_y_mm]
    low, high = skull.min(axis=0), skull.max(axis=0)
    centre = np.array([0, brow_y_mm - 10, (low[2] + high[2]) / 2])
    thickness = rng.uniform(2, 10) if rng.random() < 0.5 else rng.uniform(10, 30)
    radii = np.array([high[0], high[1] - centre[1], (high[2] - low[2]) / 2]) + thickness * np.array([1, 1, 0.7])
    shell = solid(radii, side=2.3, plan=2.2, detail=28)

    vertices = shell.vertices_mm.copy()
    below = vertices[:, 1] < 0
    is_long = rng.random() < 0.35
    if is_long:
        outward = np.hypot(*(vertices[below, ::2] / radii[::2]).T)[:, None]
        vertices[below, ::2] /= np.maximum(outward, 0.2) ** rng.uniform(0.7, 1.15)
        vertices[below, 1] *= rng.uniform(1.1, 2.8)
    x, y, z = vertices[shell.triangles[:, 0]].T
    hairline = rng.uniform(18, 35) if rng.random() < 0.25 else rng.uniform(45, 85)
    in_face = (z > 0) & (y < hairline + rng.normal(0, 0.2) * x - (x / 16) ** 2) & (abs(x) < rng.uniform(58, 76))
    below_cut = (y < rng.uniform(-10, 10) + 0.7 * np.minimum(z, 0)) & ~np.bool_(is_long)

    parts = [Mesh(vertices, shell.triangles, shell.materials).only(~in_face & ~below_cut)]
    if rng.random() < 0.12:
        parts.append(solid(rng.uniform(25, 50, 3)).at((0, rng.uniform(-20, 100), -radii[2])))
    tousled = join(parts).rumpled(rng, thickness * 0.2, 120).rumpled(rng, rng.uniform(0.5, 3), 25)
    return tousled.at(centre).made_of(Material.HAIR)


def glasses(rng: Generator, eye_mm: Floats) -> Mesh:
    """Rims, a bridge and arms. Infrared passes through the lenses."""
    half_width, half_height, radius = rng.uniform(22, 27), rng.uniform(14, 22), rng.uniform(1, 2.8)
    y, z = eye_mm[1] - rng.uniform(2, 10), eye_mm[2] + rng.uniform(14, 22)
    angles = np.linspace(0, 2 * np.pi, 11)
    rods = [rod((-9, y + 6, z), (9, y + 6, z), radius, detail=4)]
    for side in (-1, 1):
        x = side * (half_width + 8 + half_width * np.cos(angles))
        rim = np.stack([x, y + half_height * np.sin(angles), z - x**2 / 500], axis=-1)
        rods += [rod(start, end, radius, detail=4) for start, end in pairwise(rim)]
        rods.append(rod(rim[0], (side * 80, y + 4, z - 105), radius, detail=4))
    return join(rods).made_of(Material.GLASSES)


def hand(rng: Generator, *, covering: bool) -> Mesh:
    """A hand and forearm, over the mouth or the eyes, or else propping the side of the head."""
    parts = [solid((42, 50, 15), side=3, plan=2.5), rod((0, -55, 0), (rng.normal(0, 30), -300, 50), 28)]
    for x in (-30, -10, 10, 30):
        parts.append(rod((x, 40, 0), (x * rng.uniform(1, 1.5), rng.uniform(95, 125), -rng.uniform(0, 20)), 9, 4))
    side = rng.choice([-1, 1])
    if covering:
        position = (side * rng.uniform(5, 35), rng.uniform(-70, 30), rng.uniform(15, 40))
        turn = rotation(yaw=side * rng.uniform(0, 20), roll=side * rng.uniform(10, 80))
    else:
        position = (side * rng.uniform(75, 90), rng.uniform(-80, -30), -rng.uniform(55, 85))
        turn = rotation(yaw=side * rng.uniform(65, 90))
    return join(parts).at(position, turn).made_of(Material.SKIN)
