"""On a real photograph: scikit-image's portrait of the astronaut Eileen Collins."""

import cv2
import numpy as np
import pytest
from skimage import data

from recognition.faces.viola_jones import find_colour_faces
from recognition.reading import Status

PORTRAIT = np.ascontiguousarray(data.astronaut()[:240, 100:340])
WALL = np.full_like(PORTRAIT, 128)


@pytest.mark.parametrize("scale", [1, 6])
def test_a_face_is_found_and_cut_out_at_any_size(scale):
    found = find_colour_faces([cv2.resize(PORTRAIT, None, fx=scale, fy=scale)])
    assert (found.problem, found.faces.shape) == (None, (1, 64, 64, 3))
    assert found.boxes[0] / scale == pytest.approx((124, 114, 97), abs=8)


def test_nobody_and_several_people_are_told_apart():
    assert find_colour_faces([WALL, WALL[:1, :1]]).problem is Status.NO_FACE
    assert find_colour_faces([np.hstack([PORTRAIT, PORTRAIT])]).problem is Status.SEVERAL_PEOPLE


def test_a_moving_face_is_followed_and_frames_without_it_are_dropped():
    first, second = find_colour_faces([PORTRAIT, WALL, np.roll(PORTRAIT, 50, axis=1)]).faces
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.85
