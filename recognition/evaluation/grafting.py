"""Bending a real depth face into an expression that its owner never showed.

Public depth faces show no distress, so a model could pass every check on them by never reading real noise as
negative. A graft keeps the real person and the real noise, and adds only the face model's movement.
"""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from recognition.arrays import Depth, Floats
from recognition.camera import Intrinsics
from recognition.simulation.face_model import FaceModel
from recognition.simulation.mesh import Material, Mesh
from recognition.simulation.sensors import draw

# ICT-FaceKit's vertex at each landmark. Side 1 is the picture's left.
LANDMARKS = {
    "eye1_outer": 1507, "eye1_inner": 1528, "eye2_inner": 3742, "eye2_outer": 3721, "nose": 4857,
    "mouth1": 5708, "lip_top": 0, "mouth2": 6213,
}  # fmt: skip
REACH_MM = 25
EDGE_MM = 25


def graft(frame_mm: Depth, camera: Intrinsics, landmarks_px: Floats, ict: FaceModel, action_weights: Floats) -> Depth:
    """`landmarks_px` holds the column and row of each of `LANDMARKS`."""
    depth_mm = np.where(frame_mm > 0, frame_mm, np.nan)
    points_mm = camera.unproject(np.moveaxis(np.indices(frame_mm.shape)[::-1], 0, -1).astype(float), depth_mm)
    around = [depth_mm[row - 1 : row + 2, column - 1 : column + 2] for column, row in landmarks_px.astype(int)]
    landmarks_mm = camera.unproject(landmarks_px, np.array([np.nanmedian(patch) for patch in around]))
    skin_mm, movement_mm = _fitted(ict, landmarks_mm, action_weights)

    surface = Mesh.from_grid(points_mm)
    distances_mm, nearest = map(np.asarray, KDTree(skin_mm).query(np.nan_to_num(surface.vertices_mm), k=6))
    pull = 1 / (distances_mm + 1) ** 2
    moves_mm = (pull[..., None] * movement_mm[nearest]).sum(axis=1) / pull.sum(axis=1, keepdims=True)
    moves_mm *= np.clip(2 - 2 * distances_mm[:, :1] / REACH_MM, 0, 1)

    whole = np.ptp(surface.vertices_mm[surface.triangles, 2], axis=1) < EDGE_MM
    nearness, triangles = draw(surface.only(whole).displaced(moves_mm), camera, (len(frame_mm), frame_mm.shape[1]))
    return np.where(triangles >= 0, np.round(1 / nearness), frame_mm).astype(np.uint16)


def _fitted(ict: FaceModel, landmarks_mm: Floats, action_weights: Floats) -> tuple[Floats, Floats]:
    """The model's skin laid over the landmarks, and its movement, in camera axes."""
    own_mm = ict.mean.vertices_mm[list(LANDMARKS.values())]
    own, real = own_mm - own_mm.mean(axis=0), landmarks_mm - landmarks_mm.mean(axis=0)
    turn = Rotation.align_vectors(real, own)[0].as_matrix() * np.linalg.norm(real) / np.linalg.norm(own)
    skin = np.unique(ict.mean.triangles[ict.mean.materials == Material.SKIN])
    placed_mm = (ict.mean.vertices_mm[skin] - own_mm.mean(axis=0)) @ turn.T
    bend = RBFInterpolator(own @ turn.T, real - own @ turn.T, kernel="linear", smoothing=10)
    return placed_mm + bend(placed_mm) + landmarks_mm.mean(axis=0), ict.movement_mm(action_weights)[skin] @ turn.T
