import numpy as np
import pytest

from recognition.features.relief import Relief


@pytest.mark.parametrize("symmetric", [True, False])
def test_only_a_symmetric_relief_is_the_same_for_a_face_and_its_mirror_image(symmetric):
    face_mm = np.random.default_rng(0).normal(-20, 3, (64, 64))
    face_mm[10:14, 20:24] = np.nan
    one, other = Relief(symmetric=symmetric).transform(np.array([face_mm, face_mm[:, ::-1]]))
    assert np.allclose(one, other, atol=1e-3) == symmetric
