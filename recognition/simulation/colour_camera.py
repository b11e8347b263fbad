"""Films a simulated person's head in colour, under coloured lights. There are no cast shadows and no highlights."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats, Rgb
from recognition.camera import Intrinsics
from recognition.simulation.complexion import Complexion
from recognition.simulation.mesh import Mesh
from recognition.simulation.people import Person
from recognition.simulation.sensors import draw
from recognition.simulation.studio import Shot, act_out, facing

SIDE_PX = 160
VIEW_MM = 290
WALL = (0.3, 0.33, 0.36)
GAMMA = 2.2
NOISE_LEVELS = 2


@dataclass(frozen=True, eq=False)
class Lighting:
    """One distant lamp and the room's ambient light. `towards_lamp` is in camera axes, and the others are RGB."""

    towards_lamp: Floats
    lamp: Floats
    ambient: Floats

    @classmethod
    def steady(cls) -> Self:
        """A warm lamp above the camera, in a room of cool daylight."""
        return cls(np.array([0.0, -0.45, -0.89]), np.array([0.9, 0.82, 0.7]), np.array([0.2, 0.23, 0.28]))

    @classmethod
    def changed(cls, rng: Generator) -> Self:
        """The lamp moves up to 40 degrees sideways, and each light changes in brightness and a little in colour."""
        usual, aside = cls.steady(), np.radians(rng.uniform(-40, 40))
        _, down, forward = usual.towards_lamp
        lamp, ambient = rng.uniform(0.5, 1.2, (2, 1)) * rng.normal(1, 0.08, (2, 3)) * (usual.lamp, usual.ambient)
        return cls(np.array([forward * np.sin(aside), down, forward * np.cos(aside)]), lamp, ambient)


def film_colour(rng: Generator, person: Person, complexion: Complexion, shot: Shot, lighting: Lighting) -> list[Rgb]:
    """A close-up of the head. The same generator state gives the same performance under any lighting."""
    camera = Intrinsics.centred(SIDE_PX * shot.distance_mm / VIEW_MM, (SIDE_PX, SIDE_PX))
    pose = facing(np.array([0, 15, shot.distance_mm]), shot.yaw, shot.pitch, shot.roll)
    frames = []
    for head in act_out(rng, person, shot, pose).heads:
        levels = 255 * cv2.GaussianBlur(_shade(head, person, complexion, camera, lighting), (0, 0), 0.6) ** (1 / GAMMA)
        frames.append(np.clip(levels + rng.normal(0.5, NOISE_LEVELS, levels.shape), 0, 255).astype(np.uint8))
    return frames


def _shade(head: Mesh, person: Person, complexion: Complexion, camera: Intrinsics, lighting: Lighting) -> Floats:
    _, triangles = draw(head, camera, (SIDE_PX, SIDE_PX))
    rows, columns = np.nonzero(triangles >= 0)
    corners = head.triangles[triangles[rows, columns]]
    weights = _barycentric(camera.project(head.vertices_mm)[corners], np.stack([columns, rows], axis=-1))

    def blend(per_vertex: Floats) -> Floats:
        # Hair and glasses come after the model's vertices; their colour does not depend on where they are.
        return np.asarray(np.einsum("pc,pcd->pd", weights, per_vertex.take(corners, axis=0, mode="clip")))

    normals = blend(_vertex_normals(head))
    normals /= np.copysign(np.linalg.norm(normals, axis=1) + 1e-9, -normals[:, 2])[:, None]
    light = lighting.ambient + np.outer(np.maximum(normals @ lighting.towards_lamp, 0), lighting.lamp)
    materials = head.materials[triangles[rows, columns]]
    colours = complexion.paint(person.model, blend(person.model.mean.vertices_mm), corners[:, 0], materials)

    picture = np.tile(WALL * (lighting.ambient + lighting.lamp / 2), (SIDE_PX, SIDE_PX, 1))
    picture[rows, columns] = colours * light
    return picture.astype(np.float32)


def _barycentric(corners_px: Floats, pixels: Floats) -> Floats:
    """(n, 3) weights of each pixel's (n, 3, 2) corners: each is the area of the triangle opposite."""
    x, y = np.moveaxis(corners_px - pixels[:, None], -1, 0)
    areas = abs(x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]) + 1e-12
    return np.asarray(areas / areas.sum(axis=1, keepdims=True), np.float32)


def _vertex_normals(mesh: Mesh) -> Floats:
    a, b, c = mesh.vertices_mm.take(mesh.triangles.T, axis=0)
    faces, corners = np.cross(b - a, c - a), mesh.triangles.ravel()
    sums = np.array([np.bincount(corners, np.repeat(axis, 3), len(mesh.vertices_mm)) for axis in faces.T], np.float32)
    return np.asarray((sums / (np.linalg.norm(sums, axis=0) + 1e-9)).T)
