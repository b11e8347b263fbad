"""Fitting a head's pose to a known face by point-to-plane ICP, on the parts that expressions move least."""

import math

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.faces.frontal import LEFT_MM, PITCH_MM, SIZE, TOP_MM, X_MM, Y_MM, frontal_view, to_face_axes
from recognition.faces.pose import Pose
from recognition.faces.surface import surface_around
from recognition.jit import kernel

# A point further than this from the target has half its say. Each entry is one step of ICP.
FROM_A_GUESS_MM = np.array([12.0, 10, 8, 6, 5, 4, 4, 3, 3, 3])
FROM_NEARBY_MM = np.array([5.0, 3, 2, 2])
DAMPING = 0.3 * np.diag([1.0, 1, 1, 2500, 2500, 2500])  # Keeps a step small where few points hold it.
SETTLED = 0.3 * 0.15**2  # A step that moves the face by 0.15 mm.

_IN_FACE = np.clip(4 * (1 - np.hypot(X_MM / 64, (Y_MM - 5) / 85)), 0, 1)
_NOSE = np.exp(-((X_MM / 16) ** 2) - ((Y_MM - 12) / 26) ** 2)
STEADINESS = _IN_FACE * np.interp(Y_MM, [-50, -25, -10], [0, 0.15, 1]) * (1 + 2 * _NOSE)


class Target:
    """An aligned face that others are fitted to: the average face, or a person's own at rest."""

    def __init__(self, face_mm: Floats) -> None:
        self.face_mm = face_mm
        shown = np.isfinite(face_mm).astype(np.float32)
        share = cv2.GaussianBlur(shown, (0, 0), 0.8)
        heights = cv2.GaussianBlur(np.nan_to_num(face_mm).astype(np.float32), (0, 0), 0.8) / np.maximum(share, 1e-3)
        down, across = np.gradient(heights, PITCH_MM)
        # Dividing by the squared length of the normal turns a difference in height into a distance from the plane.
        weights = STEADINESS * (share > 0.9) / (1 + across**2 + down**2)
        self._planes = np.stack([heights, across, -down, weights], axis=-1)

    def fit(self, surface_mm: Floats, pose: Pose, tolerances_mm: Floats = FROM_A_GUESS_MM) -> Pose:
        rotation, origin_mm = np.array(pose.rotation, float, order="C"), np.array(pose.origin_mm, float)
        for tolerance_mm in tolerances_mm:
            curvature, gradient = _normal_equations(surface_mm, rotation, origin_mm, self._planes, tolerance_mm)
            step = cv2.solve(curvature + DAMPING, gradient, flags=cv2.DECOMP_CHOLESKY)[1]
            rotation = rotation @ cv2.Rodrigues(step[3:])[0]
            origin_mm = origin_mm + rotation @ step[:3, 0]
            if (step.T @ DAMPING @ step).item() < SETTLED:
                break
        return Pose(rotation, origin_mm)

    def fit_in(self, clip: Clip, pose: Pose) -> Pose:
        """The pose in a clip's first frame."""
        return self.fit(surface_around(clip.frames_mm[:1], clip.intrinsics, pose), pose)

    def align(self, clip: Clip, pose: Pose, moments: int = FRAMES_PER_CLIP) -> Floats:
        """The (n, 64, 64) aligned faces of a clip, following the head from its `pose` in the first frame.

        Neighbouring frames are averaged until there are no more than `moments` of them.
        """
        faces: list[Floats] = []
        for frames_mm in np.array_split(clip.frames_mm, min(moments, len(clip.frames_mm))):
            surface_mm = surface_around(frames_mm, clip.intrinsics, pose)
            pose = self.fit(surface_mm, pose, FROM_NEARBY_MM if faces else FROM_A_GUESS_MM)
            faces.append(frontal_view(surface_mm, pose))
        return np.stack(faces)


@kernel(error_model="numpy", fastmath={"contract", "arcp"})
def _normal_equations(
    surface_mm: Floats, rotation: Floats, origin_mm: Floats, planes: Floats, tolerance_mm: float
) -> tuple[Floats, Floats]:
    """The Gauss-Newton system for a small shift and turn of the head, from every second point of every second row."""
    rows = np.empty((7, surface_mm.size // 3), np.float32)
    count = 0
    for row in range(0, surface_mm.shape[0], 2):
        for column in range(row // 2 % 2, surface_mm.shape[1], 2):
            point = surface_mm[row, column]
            x, y, z = to_face_axes(point[0], point[1], point[2], rotation, origin_mm)
            across, down = (x - LEFT_MM) / PITCH_MM + 0.5, (TOP_MM - y) / PITCH_MM + 0.5
            if not (0 <= across < SIZE and 0 <= down < SIZE):
                continue
            i, j = math.floor(down), math.floor(across)
            height, slope_x, slope_y, weight = planes[i, j, 0], planes[i, j, 1], planes[i, j, 2], planes[i, j, 3]
            if weight == 0:
                continue
            above = z - height - PITCH_MM * (slope_x * (across - j - 0.5) - slope_y * (down - i - 0.5))
            say = math.sqrt(weight) / (1 + 0.41 * (above / tolerance_mm) ** 2)
            terms = (-slope_x, -slope_y, 1.0, y + z * slope_y, -z * slope_x - x, y * slope_x - x * slope_y, above)
            for index in range(7):
                rows[index, count] = say * terms[index]
            count += 1
    products = _gram(rows, count)
    return products[:6, :6].copy(), products[:6, 6:].copy()


@kernel(fastmath=True)
def _gram(rows: Floats, count: int) -> Floats:
    """`rows @ rows.T` over the first `count` columns. Numba's own matrix product would need SciPy."""
    products = np.empty((len(rows), len(rows)))
    for a in range(len(rows)):
        for b in range(a + 1):
            total = np.float32(0)
            for index in range(count):
                total += rows[a, index] * rows[b, index]
            products[a, b] = products[b, a] = total
    return products
