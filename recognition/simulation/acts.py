"""What a face can be doing, as facial actions over the second that a clip lasts.

Expressions follow the usual action-unit prototypes. Each action's amount is drawn from a range, since no two people
show an expression alike; a range that starts below zero is an action that some people leave out.
"""

import numpy as np
from numpy.random import Generator

from recognition.arrays import Floats
from recognition.simulation.face_model import ACTIONS, PAIRED, weights

Recipe = dict[str, tuple[float, float]]

# fmt: off
RECIPES: dict[str, tuple[Recipe, ...]] = {
    "happy": (
        {"mouthSmile": (0.6, 1.1), "cheekSquint": (-0.1, 0.9), "eyeSquint": (-0.3, 0.6), "mouthDimple": (-0.4, 0.5),
         "browOuterUp": (-0.6, 0.3), "mouthPress": (-0.8, 0.4)},
        {"mouthSmile": (0.7, 1.1), "cheekSquint": (0.1, 0.9), "eyeSquint": (-0.3, 0.6), "mouthUpperUp": (0, 0.5),
         "mouthLowerDown": (0, 0.6), "jawOpen": (-0.1, 0.3), "mouthStretch": (-0.4, 0.3), "browOuterUp": (-0.6, 0.3)},
        {"mouthSmile": (0.45, 0.8), "cheekSquint": (-0.3, 0.6), "mouthUpperUp": (0.2, 0.9), "jawOpen": (0, 0.3),
         "mouthLowerDown": (0.2, 1), "mouthStretch": (-0.2, 0.5), "mouthDimple": (-0.2, 0.5), "eyeSquint": (-0.3, 0.6)},
    ),
    "sad": (
        {"browInnerUp": (0.6, 1.2), "browDown": (0.1, 0.7), "mouthFrown": (0.6, 1.2), "mouthShrugLower": (-0.1, 0.8),
         "cheekSquint": (-0.6, 0.3), "eyeBlink": (-0.3, 0.4), "mouthStretch": (-0.6, 0.3), "jawOpen": (-0.3, 0.1)},
    ),
    "anger": (
        {"browDown": (0.8, 1.2), "eyeSquint": (0.1, 0.9), "eyeWide": (-0.3, 0.7), "mouthPress": (0.4, 1.1),
         "mouthShrugLower": (-0.3, 0.5), "mouthRollLower": (-0.4, 0.3), "mouthRollUpper": (-0.4, 0.3),
         "noseSneer": (-0.4, 0.2), "jawForward": (-0.6, 0.3), "mouthPucker": (-0.6, 0.3)},
        {"browDown": (0.8, 1.2), "eyeSquint": (0.1, 0.9), "eyeWide": (0, 0.8), "mouthFunnel": (-0.1, 0.4),
         "mouthLowerDown": (-0.1, 0.6), "mouthShrugUpper": (-0.2, 0.4), "jawOpen": (-0.05, 0.25),
         "noseSneer": (-0.4, 0.2)},
    ),
    "disgust": (
        {"noseSneer": (0.6, 1.2), "mouthUpperUp": (0.2, 1), "mouthShrugUpper": (-0.3, 0.7), "browDown": (0, 0.7),
         "cheekSquint": (-0.2, 0.6), "eyeSquint": (-0.2, 0.7), "mouthFrown": (-0.2, 0.7),
         "mouthLowerDown": (-0.4, 0.5), "mouthShrugLower": (-0.4, 0.6), "jawOpen": (-0.3, 0.15)},
    ),
    "surprise": (
        {"browInnerUp": (0.7, 1.2), "browOuterUp": (0.7, 1.2), "eyeWide": (0.5, 1.1), "jawOpen": (0.2, 0.8),
         "mouthFunnel": (-0.4, 0.3)},
    ),
    "fear": (
        {"browInnerUp": (0.7, 1.2), "browOuterUp": (0.3, 0.9), "browDown": (0.3, 0.8), "eyeWide": (0.6, 1.1),
         "mouthStretch": (0.6, 1.1), "mouthLowerDown": (0, 0.5), "jawOpen": (0.05, 0.4)},
    ),
    "rest": (
        {},
        {"jawOpen": (-0.15, 0.12), "mouthPress": (-0.4, 0.4), "mouthShrugLower": (-0.3, 0.25),
         "mouthRollLower": (-0.4, 0.2), "mouthPucker": (-0.4, 0.2), "jawForward": (-0.3, 0.25),
         "eyeSquint": (-0.6, 0.4), "browInnerUp": (-0.4, 0.2), "browOuterUp": (-0.4, 0.2)},
        {"mouthPress": (0, 0.9), "mouthShrugLower": (-0.3, 0.4), "mouthRollLower": (-0.4, 0.3),
         "mouthRollUpper": (-0.4, 0.3), "mouthDimple": (-0.4, 0.3)},
    ),
    "slack": ({"jawOpen": (0.03, 0.15), "mouthLowerDown": (0, 0.4), "mouthUpperUp": (-0.1, 0.25)},),
    "sleep": (
        {"eyeBlink": (0.9, 1.05), "jawOpen": (-0.1, 0.5), "mouthLowerDown": (-0.3, 0.2)},
        {"eyeBlink": (0.9, 1.1), "eyeSquint": (-0.3, 0.5), "cheekSquint": (-0.3, 0.2), "browDown": (-0.2, 0.25),
         "mouthPress": (-0.4, 0.8), "mouthShrugLower": (-0.3, 0.35), "browInnerUp": (-0.4, 0.2)},
    ),
    "yawn": (
        {"jawOpen": (0.6, 1.1), "eyeBlink": (0.4, 1), "eyeSquint": (0, 0.7), "mouthFunnel": (-0.3, 0.4),
         "browInnerUp": (-0.4, 0.3), "mouthUpperUp": (-0.3, 0.3), "mouthStretch": (-0.4, 0.3)},
    ),
    "talk": (
        {"jawOpen": (0, 0.45), "mouthFunnel": (-0.5, 0.6), "mouthPucker": (-0.7, 0.6), "mouthStretch": (-0.5, 0.4),
         "mouthLowerDown": (-0.3, 0.7), "mouthUpperUp": (-0.3, 0.5), "mouthRollLower": (-0.7, 0.4),
         "mouthPress": (-0.8, 0.4), "browOuterUp": (-0.5, 0.3)},
    ),
    "chew": (
        {"jawOpen": (0, 0.3), "jawLeft": (-0.4, 0.4), "jawRight": (-0.4, 0.4), "cheekPuff_L": (-0.4, 0.5),
         "cheekPuff_R": (-0.4, 0.5), "mouthPucker": (-0.3, 0.4), "mouthPress": (-0.3, 0.5),
         "mouthLeft": (-0.4, 0.3), "mouthRight": (-0.4, 0.3), "eyeLookDown": (-0.5, 0.8)},
    ),
}
# fmt: on
CALM_ACTS = ("rest", "slack", "talk", "chew", "yawn", "sleep")
RESTLESS_ACTS = ("talk", "chew")
SYLLABLES = 5
FIDGET = 0.06


def expression_of(act: str) -> str:
    return "neutral" if act in CALM_ACTS else act


def typical(act: str) -> Floats:
    """The act's usual form at full strength: every amount in the middle of its range."""
    return weights(**{name: max(0, (low + high) / 2) for name, (low, high) in RECIPES[act][0].items()})


def perform(rng: Generator, act: str, strength: float, moments: Floats) -> Floats:
    """(moments, actions) weights, for `moments` from 0 to 1. An expression peaks at `strength`; calm acts ignore it."""
    if act in RESTLESS_ACTS:
        syllables = np.stack([_draw(rng, act) for _ in range(SYLLABLES)])
        course = np.clip(1 - abs(moments[:, None] * (SYLLABLES - 1) - np.arange(SYLLABLES)), 0, 1) @ syllables
    elif act in CALM_ACTS:
        course = np.tile(_draw(rng, act), (len(moments), 1))
    else:
        course = np.outer(strength * _envelope(rng, moments), _draw(rng, act))
    if act == "chew":
        course[:, ACTIONS.index("mouthClose")] = course[:, ACTIONS.index("jawOpen")] * rng.uniform(0.6, 1)
    blinking = np.exp(-(((moments - rng.uniform(-2, 3)) / 0.1) ** 2))
    eyelids = np.outer(blinking, weights(eyeBlink=1)) + weights(eyeLookDown=max(0, rng.uniform(-1.5, 0.8)))
    fidgeting = _lopsided(rng, weights(**{name: rng.normal(0, FIDGET) for name in PAIRED}))
    return np.asarray(np.maximum(course, eyelids) + fidgeting, np.float32)


def _draw(rng: Generator, act: str) -> Floats:
    recipe = RECIPES[act][rng.integers(len(RECIPES[act]))]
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
