import numpy as np
import pytest
from skimage import color
from sklearn.metrics import mutual_info_score

from recognition.features.colour_spaces import Unfold
from recognition.features.log_gabor import LogGabor
from recognition.features.miq import Miq

FACES = np.random.default_rng(0).integers(40, 120, (2, 8, 8, 3), np.uint8)


@pytest.mark.parametrize(
    ("space", "convert", "tolerance"),
    [
        ("rgb", lambda rgb: rgb, 1e-6),
        ("ycbcr", lambda rgb: color.rgb2ypbpr(rgb) + np.array([0, 0.5, 0.5]), 1e-3),
        ("lab", color.rgb2lab, 0.5),
        ("luv", color.rgb2luv, 0.5),
    ],
)
def test_unfolding_agrees_with_scikit_images_colour_spaces(space, convert, tolerance):
    expected = convert((FACES + 1.0) / (FACES + 1.0).sum(axis=-1, keepdims=True))
    np.testing.assert_allclose(Unfold(space).transform(FACES), np.dstack(np.moveaxis(expected, -1, 0)), atol=tolerance)


def test_normalisation_cancels_white_light_and_survives_black():
    np.testing.assert_allclose(Unfold().transform(FACES * 2), Unfold().transform(FACES), atol=0.005)
    np.testing.assert_allclose(Unfold().transform(FACES * 0), 1 / 3)


def test_log_gabor_filters_are_an_octave_and_45_degrees_wide_at_half_height():
    bank = LogGabor(shortest_px=4).filters(400, 400)
    assert bank.shape == (24, 400, 400)
    assert not bank[:, 0, 0].any()
    assert bank[0, 0, [71, 100, 141]] == pytest.approx([0.5, 1, 0.5], abs=0.02)
    assert bank[0, [38, -38], 92] == pytest.approx([0.5, 0.5], abs=0.02)


def test_log_gabor_agrees_with_plain_circular_convolution():
    picture, gabor = np.random.default_rng(0).random((6, 10)), LogGabor(pool=1)
    expected = [
        np.abs(sum(weight * np.roll(picture, shift, (0, 1)) for shift, weight in np.ndenumerate(np.fft.ifft2(filter_))))
        for filter_ in gabor.filters(6, 10)
    ]
    np.testing.assert_allclose(gabor.transform(picture[None])[0], np.ravel(expected), atol=1e-5)


def test_a_grating_excites_the_filter_of_its_scale_and_direction():
    rows = np.cos(np.arange(64) * 2 * np.pi / 8)[:, None] * np.ones(64)
    strengths = LogGabor(shortest_px=2, spacing=2, pool=64).transform(rows[None]).reshape(6, 4)
    assert np.unravel_index(strengths.argmax(), (6, 4)) == (2, 2)


def test_miq_agrees_with_a_plain_greedy_search():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 4, 240)
    x = rng.normal(size=(4, 15))[y] + rng.normal(size=(240, 15))
    thirds = [column.argsort().argsort() // 80 for column in x.T]

    def quotient(candidate):
        redundancy = np.mean([mutual_info_score(thirds[candidate], thirds[other]) for other in chosen] or [1])
        return mutual_info_score(thirds[candidate], y) / redundancy

    chosen = []
    for _ in range(5):
        chosen.append(max(set(range(15)) - set(chosen), key=quotient))
    assert Miq(5).fit(x, y).chosen_.tolist() == chosen
