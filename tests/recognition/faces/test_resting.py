import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.errors import InputError
from recognition.faces.resting import RestingFace


def test_format_1_is_hundredths_of_a_millimetre():
    stored = b"MIENREST\x01" + b"\x39\x30" + b"\x9c\xff" + b"\x00\x80" * 4094
    face = RestingFace.from_bytes(stored)
    assert face.face_mm[0, :2] == pytest.approx([123.45, -1])
    assert np.isnan(face.face_mm).sum() == 4094
    assert face.to_bytes() == stored


@given(
    st.binary(max_size=40) | st.sampled_from([bytes(8192), b"MIENREST\x02" + bytes(8192), b"MIENREST\x01" + bytes(9)])
)
def test_other_bytes_are_refused(data):
    with pytest.raises(InputError, match="not a resting face"):
        RestingFace.from_bytes(data)


def test_merging_lessens_noise_fills_holes_and_leaves_out_a_passing_grimace(finder, rng):
    true_mm = finder.average_face.face_mm
    samples = true_mm + rng.normal(0, 0.8, (6, 64, 64)).astype(np.float32)
    samples[0, 42:50, 24:40] -= 12
    samples[1:3, 12:18, 16:24] = np.nan
    errors_mm = abs(RestingFace.merge([RestingFace(sample) for sample in samples]).face_mm - true_mm)
    assert errors_mm[42:50, 24:40].mean() < 0.5
    assert errors_mm[12:18, 16:24].mean() < 0.5
