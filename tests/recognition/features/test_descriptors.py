"""Each descriptor against a plain version written straight from its definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from skimage.feature import local_binary_pattern

import recognition
from recognition.errors import InputError
from recognition.features.lbp import Lbp, lbp
from recognition.features.ldp import Ldp
from recognition.features.ldpp import Ldpp

# Rows and columns of E, SE, S, SW, W, NW, N, NE in a 3x3 block.
RING = [(1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2)]

shapes = array_shapes(min_dims=2, max_dims=2, max_side=9)
images = st.one_of(
    arrays(np.uint8, shapes, elements=st.integers(0, 2)),  # Full of ties.
    arrays(np.uint16, shapes),
    arrays(np.int32, shapes),
    arrays(np.float64, shapes, elements=st.integers(-4000, 4000).map(lambda eighths: eighths / 8)),
)


def kirsch(block):
    return [
        sum((5 if (place - direction) % 8 in (7, 0, 1) else -3) * float(block[at]) for place, at in enumerate(RING))
        for direction in range(8)
    ]


def strongest_first(responses):
    return sorted(range(8), key=lambda direction: -abs(responses[direction]))


def plain_ldpp(block):
    responses = kirsch(block)
    return int("".join(f"{responses[top] < 0:d}{top:03b}" for top in strongest_first(responses)[:2]), 2)


def plain_ldp(block, k):
    return sum(1 << direction for direction in strongest_first(kirsch(block))[:k])


def plain_lbp(block):
    return sum(1 << bit for bit in range(8) if block[RING[-bit]] >= block[1, 1])


def each_pixel(image, code):
    blocks = np.lib.stride_tricks.sliding_window_view(np.pad(image, 1, mode="edge"), (3, 3))
    return [[code(block) for block in row] for row in blocks]


@given(images)
def test_ldpp_agrees_with_its_definition(image):
    codes = recognition.ldpp(image)
    assert codes.dtype == np.uint8
    assert codes.tolist() == each_pixel(image, plain_ldpp)


@given(images, st.integers(1, 7))
def test_ldp_agrees_with_its_definition(image, k):
    assert Ldp(k=k).codes(image).tolist() == each_pixel(image, lambda block: plain_ldp(block, k))


@given(images)
def test_lbp_agrees_with_its_definition(image):
    assert lbp(image).tolist() == each_pixel(image, plain_lbp)


def test_wide_strided_images_agree_too():
    """Rows this long go through the kernels' vector instructions."""
    image = np.random.default_rng(0).integers(0, 4, (150, 6), np.uint8).T[::2]
    assert recognition.ldpp(image).tolist() == each_pixel(image, plain_ldpp)
    assert Ldp(k=3).codes(image).tolist() == each_pixel(image, lambda block: plain_ldp(block, 3))


def test_the_papers_example_tells_apart_the_edges_that_ldp_confuses():
    # The paper's figure is lost; this block has the responses and the codes that its text gives.
    edge = np.array([[24, 47, 61], [82, 100, 210], [17, 194, 219]])
    responses = kirsch(edge)
    assert [(top, responses[top]) for top in strongest_first(responses)[:2]] == [(1, 2422), (4, -1578)]
    assert recognition.ldpp(edge)[1, 1] == 0b00011100
    assert recognition.ldpp(255 - edge)[1, 1] == 0b10010100
    assert Ldp(k=5).codes(edge)[1, 1] == Ldp(k=5).codes(255 - edge)[1, 1] == 0b01110011


def test_flat_ground_has_one_code_at_any_height():
    assert {recognition.ldpp(np.full((3, 3), height, np.float32))[1, 1] for height in np.linspace(-9, 9, 99)} == {1}


def test_lbp_agrees_with_scikit_image():
    """scikit-image samples a circle, which meets a block's sides at radius 1 and its corners at the root of 2."""
    image = np.random.default_rng(0).integers(0, 256, (40, 50), np.uint8)
    sides, corners = (local_binary_pattern(image, 8, radius).astype(np.uint8) for radius in (1, np.sqrt(2)))
    np.testing.assert_array_equal(lbp(image)[1:-1, 1:-1], (sides & 0b01010101 | corners & 0b10101010)[1:-1, 1:-1])


@pytest.mark.parametrize("kind", [Lbp, Ldp, Ldpp])
@given(image=images, grid=st.integers(1, 4))
def test_features_are_the_roots_of_regional_counts(kind, image, grid):
    descriptor, expected = kind(grid), np.zeros((grid, grid, 256))
    for (row, column), code in np.ndenumerate(descriptor.codes(image)):
        expected[row * grid // image.shape[0], column * grid // image.shape[1], code] += 1
    np.testing.assert_allclose(descriptor.transform(image[None])[0] ** 2, expected.ravel(), rtol=1e-6)


@pytest.mark.parametrize(
    ("image", "cause"),
    [(np.zeros((4, 4, 3)), "2-D"), (np.zeros((0, 4)), "2-D"), ([["a"]], "real numbers"), ([[1, np.nan]], "NaN")],
)
def test_what_is_not_an_image_is_refused(image, cause):
    with pytest.raises(InputError, match=cause):
        recognition.ldpp(image)
