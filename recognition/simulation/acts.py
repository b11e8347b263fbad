"""What a face can be doing, as facial actions over the second that a clip lasts."""

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.simulation.face_model import ACTIONS, PAIRED, SINGLE, weights
from recognition.simulation.recipes import RECIPES, UNTAUGHT

DISTRESS_ACTS = ("pain", "cry", "fear", "dread", "sad", "anger", "disgust")
RESTLESS_ACTS = ("talk", "chew", "cough", "mouthing")
CALM_ACTS = ("rest", "slack", "yawn", "sleep", "squint", "concentrate", "listen", *RESTLESS_ACTS)
CONTORTION = "contort"
"""Actions picked at random, which make a face that has no name."""
OTHER_NAMES = {"cry": "sad", "dread": "fear", "grin": "happy", "laugh": "happy", "brace": "pain"}

UPPER_FACE = ("browDown", "browInnerUp", "browOuterUp", "cheekSquint", "eyeSquint", "eyeWide", "noseSneer")
LOWER_FACE = tuple(name for name in (*PAIRED, *SINGLE) if name.startswith(("mouth", "jaw")) and name != "mouthClose")
SYLLABLES = 5
FIDGET = 0.06


def expression_of(act: str) -> str:
    return "neutral" if act in CALM_ACTS else OTHER_NAMES.get(act, act)


def typical(act: str, form: int = 0) -> Floats:
    """One of the act's forms at full strength, with every amount in the middle of its range."""
    return weights(**{name: max(0, (low + high) / 2) for name, (low, high) in RECIPES[act][form].items()})


def perform(
    rng: Generator, act: str, strength: float, moments: Floats, blend: str | None = None, one_sided: bool = False
) -> Floats:
    """(moments, actions) weights, for `moments` from 0 to 1. An expression peaks at `strength`; calm acts ignore it.

    `blend` is a second act that shows at the same time. A `one_sided` face moves less than half as far on one side.
    """
    course = _course(rng, act, strength, moments)
    if blend:
        course = np.maximum(course, _course(rng, blend, strength * rng.uniform(0.4, 1), moments))
    if one_sided:
        weaker = np.char.endswith(ACTIONS, rng.choice(["_L", "_R"]))
        course = course * np.where(weaker, rng.uniform(0, 0.5), 1)
    blinking = np.exp(-(((moments - rng.uniform(-2, 3)) / 0.1) ** 2))
    eyelids = np.outer(blinking, weights(eyeBlink=1)) + weights(eyeLookDown=max(0, rng.uniform(-1.5, 0.8)))
    fidgeting = _lopsided(rng, weights(**{name: rng.normal(0, FIDGET) for name in PAIRED}))
    return np.asarray(np.maximum(course, eyelids) + fidgeting, np.float32)


def _course(rng: Generator, act: str, strength: float, moments: Floats) -> Floats:
    if act in RESTLESS_ACTS:
        syllables = np.stack([_draw(rng, act) for _ in range(SYLLABLES)])
        course: Floats = np.clip(1 - abs(moments[:, None] * (SYLLABLES - 1) - np.arange(SYLLABLES)), 0, 1) @ syllables
    elif act in CALM_ACTS:
        course = np.tile(_draw(rng, act), (len(moments), 1))
    else:
        course = np.outer(strength * _envelope(rng, moments), _draw(rng, act))
    if act == "chew":
        course[:, ACTIONS.index("mouthClose")] = course[:, ACTIONS.index("jawOpen")] * rng.uniform(0.6, 1)
    return course


def _draw(rng: Generator, act: str) -> Floats:
    if act == CONTORTION:
        picked = (rng.choice(part, rng.integers(2, 4), replace=False) for part in (UPPER_FACE, LOWER_FACE))
        recipe = {str(name): (0.2, 0.6) if name == "jawOpen" else (0.5, 1.1) for names in picked for name in names}
    else:
        forms = (RECIPES | UNTAUGHT)[act]
        recipe = forms[rng.integers(len(forms))]
    return _lopsided(rng, weights(**{name: max(0, rng.uniform(*limits)) for name, limits in recipe.items()}))


def _lopsided(rng: Generator, amounts: Floats) -> Floats:
    return amounts * rng.normal(1, 0.08, len(ACTIONS))


def _envelope(rng: Generator, moments: Floats) -> Floats:
    """An expression is held, sets in or fades. It is at its peak in the middle of the clip in each case."""
    kind = rng.integers(3)
    if kind == 0:
        return np.ones_like(moments)
    ramp: Floats = np.interp(moments if kind == 1 else 1 - moments, [0, rng.uniform(0.2, 0.5)], [0.2, 1])
    return ramp
