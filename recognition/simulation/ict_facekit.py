"""ICT-FaceKit, a face model built from scans by the USC Institute for Creative Technologies (MIT licence)."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats, Integers
from recognition.errors import InputError
from recognition.simulation.face_model import ACTIONS, FaceModel
from recognition.simulation.mesh import Material, Mesh

IDENTITY_MODES = 100
NOSE_TIP = 4857
FIRST_VERTEX = {Material.SKIN: 0, Material.MOUTH: 11248, Material.TEETH: 17039, Material.EYE: 21451}
DRAWN_VERTICES = 24591  # Tear film and lashes follow, which no depth sensor sees.
INNER_DETAIL_MM = 3


def load(folder: Path) -> FaceModel:
    """`folder` is a clone of the model's repository, or its `FaceXModel` folder."""
    meshes = folder if folder.name == "FaceXModel" else folder / "FaceXModel"
    neutral = meshes / "generic_neutral_mesh.obj"
    mean = _vertices_mm(neutral)
    identities = np.stack([_vertices_mm(meshes / f"identity{n:03}.obj") - mean for n in range(IDENTITY_MODES)])
    actions = np.stack([_vertices_mm(meshes / f"{name}.obj") - mean for name in ACTIONS])
    parts = np.repeat(np.array(list(FIRST_VERTEX), np.uint8), np.diff([*FIRST_VERTEX.values(), DRAWN_VERTICES]))

    kept, renumbered = _thin_out(mean, parts, actions[ACTIONS.index("jawOpen")])
    triangles = renumbered[_triangles(neutral)]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    mesh = Mesh(mean[kept] - mean[NOSE_TIP], triangles, parts[kept][triangles[:, 0]])
    modes = np.ascontiguousarray(identities[:, kept])

    def draw(rng: Generator, age_years: float) -> tuple[Floats, None]:
        return mesh.vertices_mm + np.tensordot(rng.standard_normal(IDENTITY_MODES, np.float32), modes, 1), None

    return FaceModel("ict-facekit", mesh, np.ascontiguousarray(actions[:, kept]), draw)


def _records(path: Path, kind: str) -> list[str]:
    try:
        return [line[2:] for line in path.read_text().splitlines() if line.startswith(f"{kind} ")]
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. The face model's folder is a clone of github.com/ICT-VGL/ICT-FaceKit."
        ) from error


def _vertices_mm(path: Path) -> Floats:
    return np.loadtxt(_records(path, "v")[:DRAWN_VERTICES], np.float32) * 10


def _triangles(path: Path) -> Integers:
    polygons = ([int(corner.partition("/")[0]) - 1 for corner in line.split()] for line in _records(path, "f"))
    drawn = (polygon for polygon in polygons if max(polygon) < DRAWN_VERTICES)
    return np.array([(p[0], p[n - 1], p[n]) for p in drawn for n in range(2, len(p))], np.int32)


def _thin_out(vertices_mm: Floats, parts: Integers, jaw_mm: Floats) -> tuple[Integers, Integers]:
    """Merge close vertices of teeth, mouth and eyes, which hold over half of the mesh and cover a few pixels.

    Returns the vertices to keep and every vertex's new number. The jaw's travel keeps the two rows of teeth apart.
    """
    own_cell = np.where(parts == Material.SKIN, np.arange(len(parts)), len(parts))
    cells = np.column_stack([own_cell, parts, vertices_mm // INNER_DETAIL_MM, abs(jaw_mm[:, 1]) // INNER_DETAIL_MM])
    _, kept, renumbered = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    return kept, renumbered.astype(np.int32)
