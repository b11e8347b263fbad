"""Rooms full of things that are not heads, though many are of a head's size. In camera axes."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.camera import Intrinsics
from recognition.faces.pose import FRONTAL, rotation
from recognition.simulation import bodies
from recognition.simulation.mesh import Mesh, box, join, rod, sheet, solid


def spot(rng: Generator, camera: Intrinsics, distance_mm: float, spread: float = 1) -> Floats:
    """A random point in view; with a `spread` under 1, towards the middle of the picture."""
    pixel = np.array([camera.cx, camera.cy]) * (1 + spread * rng.uniform(-1, 1, 2))
    ray = camera.unproject(pixel, np.array(1.0))
    return ray * distance_mm / np.linalg.norm(ray)


def room(rng: Generator, camera: Intrinsics, things: int, nearest_mm: float) -> Mesh:
    """Two walls, a floor and `things` pieces of clutter, none with its middle nearer than `nearest_mm`."""
    far_mm = nearest_mm + rng.uniform(700, 3500)
    turn = rotation(yaw=rng.uniform(-25, 25))
    parts = [
        sheet(16000, 10000, 24).at((0, 0, far_mm), turn),
        sheet(8000, 8000).at((rng.choice([-1, 1]) * rng.uniform(1500, 3000), 0, far_mm), rotation(yaw=90) @ turn),
        sheet(12000, 12000, 40).at((0, rng.uniform(1100, 1700), far_mm), rotation(pitch=90)),
    ]
    for _ in range(things):
        thing = THINGS[rng.integers(len(THINGS))](rng)
        clearance_mm = float(abs(thing.vertices_mm).max()) / 2
        distance_mm = clearance_mm + nearest_mm * (far_mm / nearest_mm) ** rng.random()
        tilt = rotation(pitch=rng.uniform(-5, 35), roll=rng.normal(0, 6)) @ rotation(yaw=rng.uniform(-180, 180))
        parts.append(thing.at(spot(rng, camera, distance_mm), FRONTAL @ tilt))
    return join(parts)


def _on_table(rng: Generator, thing: Mesh) -> Mesh:
    if rng.random() < 0.4:
        return thing
    radii_mm = rng.uniform((180, 15, 180), (700, 300, 500))
    return join([thing, box(radii_mm).at((rng.normal(0, 80), thing.vertices_mm[:, 1].min() - radii_mm[1], 0))])


def _cabinet(rng: Generator) -> Mesh:
    return join(box(rng.uniform(40, 450, 3)).at(rng.normal(0, 200, 3)) for _ in range(rng.integers(1, 4)))


def _carton(rng: Generator) -> Mesh:
    return _on_table(rng, box(rng.uniform(25, 150, 3)).at((0, 0, 0), rotation(roll=rng.choice([0, 0, 30]))))


def _bottle(rng: Generator) -> Mesh:
    radii_mm = rng.uniform((35, 70, 30), (100, 170, 80))
    flask = solid(radii_mm, side=rng.choice([2.5, 3, 4, 8]), plan=rng.choice([2, 3, 6]))
    neck = rod((0, 0, 0), (rng.normal(0, 10), radii_mm[1] + rng.uniform(0, 50), 0), rng.uniform(12, 35))
    return _on_table(rng, join([flask, neck]).rumpled(rng, rng.uniform(0, 7), 150))


def _cushion(rng: Generator) -> Mesh:
    soft = solid(rng.uniform(50, 260, 3), side=rng.choice([2, 3, 4]), plan=rng.choice([2, 3]), detail=16)
    return _on_table(rng, soft.rumpled(rng, rng.uniform(0, 22), rng.uniform(120, 400)))


def _lamp(rng: Generator) -> Mesh:
    radius_mm = rng.uniform(60, 190)
    shade = solid((radius_mm, radius_mm * rng.uniform(0.6, 1.2), radius_mm), side=rng.choice([2, 4, 12]))
    return _on_table(rng, join([shade, rod((0, 0, 0), (0, -rng.uniform(200, 900), 0), rng.uniform(6, 30))]))


def _plant(rng: Generator) -> Mesh:
    spread_mm = rng.uniform((50, 80, 50), (180, 400, 180))
    leaves = (
        solid(rng.uniform((20, 30, 3), (70, 110, 12)), detail=4).at(
            rng.normal(0, spread_mm), rotation(*rng.uniform(-90, 90, 3))
        )
        for _ in range(rng.integers(10, 40))
    )
    return join([*leaves, solid(rng.uniform(70, 150, 3), side=8).at((0, -2 * spread_mm[1], 0))])


def _shelves(rng: Generator) -> Mesh:
    """Shelves, stairs or rails."""
    step_mm = np.array([0, rng.uniform(100, 350), rng.choice([0, 220])])
    radii_mm = rng.uniform((200, 10, 10), (550, 30, 160))
    boards = [box(radii_mm).at(step_mm * n) for n in range(-2, 3)]
    posts = [rod((x, -700, 0), (x, 700, 0), rng.uniform(8, 45)) for x in np.linspace(-1, 1, 4) * radii_mm[0]]
    books = [box(rng.uniform(20, 120, 3)).at(step_mm * n + (rng.normal(0, 200), 90, 0)) for n in range(-2, 3)]
    return join([*boards, *posts[:: rng.choice([1, 3])], *books[: rng.integers(6)]])


def _office_chair(rng: Generator) -> Mesh:
    back = solid(rng.uniform((130, 100, 25), (250, 280, 60)), side=rng.choice([2.5, 4]), plan=3)
    seat = solid((230, 45, 230), side=3, plan=3).at((0, -380, 200))
    return join([back, seat, rod((0, 0, -30), (0, -400, 0), 25), rod((0, -400, 200), (0, -800, 200), 30)])


def _cables(rng: Generator) -> Mesh:
    bends = np.cumsum(rng.normal(0, 70, (12, 3)), axis=0)
    return join(rod(start, end, rng.uniform(3, 14), 4) for start, end in pairwise(bends))


def _empty_chair(rng: Generator) -> Mesh:
    return bodies.chair(rng).at((0, 200, 100))


def _empty_bed(rng: Generator) -> Mesh:
    return bodies.bed(rng, occupied=False).at((0, 0, -200), rotation(pitch=-rng.uniform(40, 90)))


THINGS: tuple[Callable[[Generator], Mesh], ...] = (
    _cabinet, _carton, _bottle, _cushion, _lamp, _plant, _shelves, _office_chair, _cables, _empty_chair, _empty_bed,
)  # fmt: skip
