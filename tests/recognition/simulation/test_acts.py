import numpy as np
import pytest

from harness.grafts import recorded_grimaces
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.simulation import acts
from recognition.simulation.face_model import ACTIONS
from recognition.simulation.recipes import RECIPES

MOMENTS = np.linspace(0.05, 0.95, 10)


def peaks(rng, act, action, strength=1.0, **how):
    takes = np.array([acts.perform(rng, act, strength, MOMENTS, **how) for _ in range(200)])
    return takes[..., ACTIONS.index(action)].max(axis=1)


def test_expressions_set_in_fade_and_peak_at_their_strength(rng):
    smiles = np.array([acts.perform(rng, "happy", 0.5, MOMENTS)[:, ACTIONS.index("mouthSmile_L")] for _ in range(200)])
    assert smiles.max(axis=1).mean() == pytest.approx(0.4, abs=0.05)
    assert set(np.sign(smiles[:, -1] - smiles[:, 0])) == {-1, 0, 1}


@pytest.mark.parametrize("act", RECIPES)
def test_each_act_is_one_expression_and_is_distress_only_if_that_is(act):
    assert acts.expression_of(act) in EXPRESSIONS
    assert (act in acts.DISTRESS_ACTS) == (acts.expression_of(act) in USUAL_DISTRESS)


@pytest.mark.parametrize("action", ["jawOpen", "eyeBlink_L", "mouthUpperUp_L"])
def test_pain_comes_with_and_without_an_open_mouth_shut_eyes_and_bared_teeth(rng, action):
    low, high = np.quantile(peaks(rng, "pain", action), [0.15, 0.9])
    assert low < 0.15 < 0.4 < high


@pytest.mark.parametrize("look_alike", ["laugh", "squint", "concentrate", "cough", "mouthing"])
def test_pain_lowers_the_brows_further_than_its_calm_look_alikes(rng, look_alike):
    assert np.quantile(peaks(rng, "pain", "browDown_L"), 0.05) > np.quantile(peaks(rng, look_alike, "browDown_L"), 0.95)


def test_a_blend_adds_the_actions_of_a_second_act(rng):
    alone, blended = (peaks(rng, "fear", "noseSneer_L", blend=blend).mean() for blend in (None, "disgust"))
    assert alone < 0.05 < 0.4 < blended


def test_a_one_sided_face_moves_less_than_half_as_far_on_one_side(rng):
    brows = [ACTIONS.index("browDown_L"), ACTIONS.index("browDown_R")]
    takes = np.array([acts.perform(rng, "pain", 1, MOMENTS, one_sided=True)[5, brows] for _ in range(100)])
    assert np.median(takes.min(axis=1) / takes.max(axis=1)) < 0.4
    assert set(takes.argmin(axis=1)) == {0, 1}


def test_recorded_grimaces_are_more_like_distress_than_like_any_calm_act(shared_data):
    forms = [(act, acts.typical(act, form)) for act in RECIPES for form in range(len(RECIPES[act]))]
    for grimace in recorded_grimaces():
        nearest, _ = min(forms, key=lambda form: np.linalg.norm(form[1] - grimace))
        assert nearest in acts.DISTRESS_ACTS
