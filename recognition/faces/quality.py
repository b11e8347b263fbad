"""Whether a face is seen well enough to be read."""

import cv2
import numpy as np

from recognition.arrays import Floats
from recognition.camera import Intrinsics
from recognition.faces.frontal import X_MM, Y_MM
from recognition.faces.pose import Pose
from recognition.reading import Reason

MAX_TURN_DEGREES = 42
MAX_PIXEL_MM = 4.2
MAX_ROUGHNESS_MM = 1.0

EYES = (abs(X_MM) < 45) & (Y_MM > 20) & (Y_MM < 58)
MOUTH = (abs(X_MM) < 36) & (Y_MM > -52) & (Y_MM < 0)
STEADY = (abs(X_MM) < 45) & (Y_MM > -10) & (Y_MM < 58)
LOST_BEYOND_MM = 3
MAX_GAP_FROM_REST_MM, MAX_GAP_FROM_AVERAGE_MM = 2.1, 4.5
IN_FRONT_MM = 20
MAX_SHARE_BEHIND_SOMETHING = 0.08
MAX_SHARE_UNSEEN = 0.55


def fault_in_pose(pose: Pose, camera: Intrinsics) -> Reason | None:
    if pose.origin_mm[2] / camera.fx > MAX_PIXEL_MM:
        return Reason.TOO_FAR
    return Reason.TURNED_AWAY if pose.turn_degrees > MAX_TURN_DEGREES else None


def fault_in_face(face_mm: Floats, expected_mm: Floats) -> Reason | None:
    """Judge the mean aligned face of a clip against the face that it was aligned to."""
    unseen, behind_something = np.isnan(face_mm), face_mm - expected_mm > IN_FRONT_MM
    for region in (EYES, MOUTH):
        if behind_something[region].mean() > MAX_SHARE_BEHIND_SOMETHING or unseen[region].mean() > MAX_SHARE_UNSEEN:
            return Reason.COVERED
    return Reason.TOO_FAR if roughness_mm(face_mm) > MAX_ROUGHNESS_MM else None


def is_unlike(face_mm: Floats, expected_mm: Floats, max_gap_mm: float) -> bool:
    """Whether brow, nose and cheeks differ by more than any expression moves them: a bad fit, or not that face."""
    return _typical_size_mm(_smoothed(face_mm - expected_mm)[STEADY]) > max_gap_mm


def well_followed(faces_mm: Floats, expected_mm: Floats) -> Floats:
    """Less the frames in which the head was lost, as when it turns sharply or a hand passes."""
    gaps_mm = np.fmin(abs(faces_mm[:, STEADY] - expected_mm[STEADY]), IN_FRONT_MM).mean(axis=1)
    followed: Floats = faces_mm[gaps_mm < gaps_mm.min() + LOST_BEYOND_MM]
    return followed


def roughness_mm(face_mm: Floats) -> float:
    """How far a typical pixel lies from its neighbours. Skin is smooth, so this is the sensor's noise."""
    return _typical_size_mm((face_mm - _smoothed(face_mm))[8:48, 12:52])


def _smoothed(heights_mm: Floats) -> Floats:
    """Each pixel's 3x3 mean. `cv2.blur` keeps running sums, through which one NaN would spread far."""
    return np.asarray(cv2.filter2D(heights_mm, -1, np.full((3, 3), 1 / 9, np.float32)))


def _typical_size_mm(gaps_mm: Floats) -> float:
    """The median size of those that are known, or infinity if none is."""
    sizes_mm = np.sort(abs(gaps_mm[np.isfinite(gaps_mm)]))  # Several times quicker than `np.median`.
    return float(sizes_mm[len(sizes_mm) // 2]) if len(sizes_mm) else np.inf
