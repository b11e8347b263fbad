"""Triangle meshes in millimetres, and the few solids that everything but a face is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from recognition.arrays import Floats, Integers, Mask
from recognition.faces.pose import Pose, looking_along


class Material(IntEnum):
    THING = 0
    SKIN = 1
    HAIR = 2
    EYE = 3
    MOUTH = 4
    TEETH = 5
    GLASSES = 6


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices_mm: Floats
    triangles: Integers
    materials: Integers
    """The `Material` of each triangle."""

    @classmethod
    def from_grid(cls, points_mm: Floats, material: Material = Material.THING) -> Self:
        """The surface through (rows, columns, 3) points."""
        triangles = lattice(*points_mm.shape[:2])
        return cls(points_mm.reshape(-1, 3).astype(np.float32), triangles, np.full(len(triangles), material, np.uint8))

    def placed(self, pose: Pose) -> Self:
        return replace(self, vertices_mm=pose.apply(self.vertices_mm))

    def at(self, position_mm: ArrayLike, rotation: Floats | None = None) -> Self:
        return self.placed(Pose(np.eye(3) if rotation is None else rotation, np.asarray(position_mm, float)))

    def displaced(self, by_mm: Floats) -> Self:
        return replace(self, vertices_mm=(self.vertices_mm + by_mm).astype(np.float32))

    def rumpled(self, rng: Generator, size_mm: float, wavelength_mm: float) -> Self:
        return self.displaced(size_mm * smooth_field(rng, self.vertices_mm, wavelength_mm))

    def only(self, kept: Mask) -> Self:
        """The mesh with just the triangles that are `kept`."""
        return replace(self, triangles=self.triangles[kept], materials=self.materials[kept])

    def made_of(self, material: Material) -> Self:
        return replace(self, materials=np.full_like(self.materials, material))


@cache
def lattice(rows: int, columns: int) -> Integers:
    """The triangles that join a grid of points stored row by row."""
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    return np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3)


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    starts = np.cumsum([0, *(len(part.vertices_mm) for part in parts[:-1])]).tolist()
    return Mesh(
        np.concatenate([part.vertices_mm for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.materials for part in parts]),
    )


def smooth_field(rng: Generator, points_mm: Floats, wavelength_mm: float, waves: int = 8) -> Floats:
    """A random vector of about unit size for each of (n, 3) points, varying smoothly between them."""
    frequencies = rng.normal(0, 2 * np.pi / wavelength_mm / np.sqrt(3), (3, waves)).astype(np.float32)
    phases = rng.uniform(0, 2 * np.pi, waves).astype(np.float32)
    weights = rng.normal(0, np.sqrt(2 / waves), (waves, 3)).astype(np.float32)
    field: Floats = np.sin(points_mm @ frequencies + phases) @ weights
    return field


@cache
def _unit_solid(side_squareness: float, plan_squareness: float, detail: int) -> Mesh:
    latitude, longitude = np.meshgrid(
        np.linspace(-np.pi / 2, np.pi / 2, detail + 1), np.linspace(-np.pi, np.pi, 2 * detail + 1), indexing="ij"
    )
    x, y, z = np.cos(latitude) * np.sin(longitude), np.sin(latitude), np.cos(latitude) * np.cos(longitude)
    plan = (abs(x) ** plan_squareness + abs(z) ** plan_squareness) ** (1 / plan_squareness)
    reach = (plan**side_squareness + abs(y) ** side_squareness) ** (1 / side_squareness)
    return Mesh.from_grid(np.stack([x, y, z], axis=-1) / reach[..., None])


def solid(radii_mm: ArrayLike, side: float = 2, plan: float = 2, detail: int = 12) -> Mesh:
    """A superellipsoid. `side` and `plan` square off those two views: 2 is round and 20 a box."""
    unit = _unit_solid(side, plan, detail)
    return replace(unit, vertices_mm=unit.vertices_mm * np.asarray(radii_mm, np.float32))


def box(radii_mm: ArrayLike) -> Mesh:
    return solid(radii_mm, 20, 20, detail=8)


def rod(start_mm: ArrayLike, end_mm: ArrayLike, radius_mm: float, detail: int = 8) -> Mesh:
    """A limb, a finger or a rail, with rounded ends."""
    start, end = np.asarray(start_mm, float), np.asarray(end_mm, float)
    length_mm = np.linalg.norm(end - start)
    axes = looking_along(end - start + 1e-6)[:, [1, 2, 0]]
    return solid((radius_mm, length_mm / 2 + radius_mm, radius_mm), side=4, detail=detail).at((start + end) / 2, axes)


def sheet(width_mm: float, height_mm: float, detail: int = 16) -> Mesh:
    """A flat rectangle about the origin, facing +z."""
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, detail) * width_mm, np.linspace(-0.5, 0.5, detail) * height_mm)
    return Mesh.from_grid(np.stack([x, y, 0 * x], axis=-1))
