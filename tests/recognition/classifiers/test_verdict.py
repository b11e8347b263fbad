from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.classifiers.model import Prediction
from recognition.classifiers.verdict import verdict
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS, Reading, Status


def verdict_on(chances, eyes_closed=None, distress_classes=USUAL_DISTRESS):
    model = SimpleNamespace(version="m", classes=EXPRESSIONS, distress_classes=distress_classes)
    return verdict(model, Prediction(np.array([chances.get(name, 0) for name in EXPRESSIONS]), eyes_closed), ())


@pytest.mark.parametrize(
    ("chances", "expression", "distress"),
    [
        ({"sad": 0.95, "neutral": 0.05}, "sad", 0.95),
        ({"sad": 0.6, "neutral": 0.4}, None, 0.6),
        ({"pain": 0.2, "disgust": 0.16, "sad": 0.15, "fear": 0.14, "anger": 0.14, "neutral": 0.21}, "pain", 0.79),
        ({"neutral": 0.7, "sad": 0.3}, "neutral", 0.3),
        ({"happy": 0.5, "pain": 0.25, "disgust": 0.25}, None, 0.5),
        ({"happy": 0.35, "neutral": 0.33, "surprise": 0.32}, None, 0),
    ],
)
def test_distress_needs_more_certainty_than_calm(chances, expression, distress):
    reading = verdict_on(chances)
    expected = ("read", None) if expression else ("unreadable", "uncertain")
    assert (reading.expression, reading.status, reading.reason, reading.distress) == (expression, *expected, distress)


@given(st.lists(st.floats(0.01, 1), min_size=8, max_size=8), st.sets(st.sampled_from(EXPRESSIONS)))
def test_a_reading_is_negative_just_when_its_model_counts_the_expression_as_distress(sizes, distress_classes):
    chances = np.power(sizes, 4) / np.power(sizes, 4).sum()
    reading = verdict_on(dict(zip(EXPRESSIONS, chances, strict=True)), distress_classes=sorted(distress_classes))
    assert reading.is_negative == (reading.expression in distress_classes)


@pytest.mark.parametrize(("closed", "eyes"), [(0.1, "open"), (0.4, None), (0.6, None), (0.9, "closed"), (None, None)])
def test_the_eyes_are_left_unsaid_when_in_doubt(closed, eyes):
    assert verdict_on({"sad": 0.5, "neutral": 0.5}, closed).eyes == eyes


def test_an_expression_without_a_probability_of_distress_is_refused_and_not_taken_for_calm():
    with pytest.raises(ValueError, match="probability of distress"):
        Reading(status=Status.READ, expression="sad", model="m")
