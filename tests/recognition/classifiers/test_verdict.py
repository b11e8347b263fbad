import numpy as np
import pytest

from recognition.classifiers.verdict import verdict
from recognition.reading import EXPRESSIONS


@pytest.mark.parametrize(
    ("chances", "expression"),
    [
        ({"sad": 0.95, "neutral": 0.05}, "sad"),
        ({"sad": 0.6, "neutral": 0.4}, None),
        ({"anger": 0.4, "disgust": 0.35, "sad": 0.2, "neutral": 0.05}, "anger"),
        ({"neutral": 0.6, "sad": 0.4}, "neutral"),
        ({"happy": 0.35, "neutral": 0.33, "surprise": 0.32}, None),
    ],
)
def test_distress_needs_more_certainty_than_calm(chances, expression):
    reading = verdict(EXPRESSIONS, np.array([chances.get(name, 0) for name in EXPRESSIONS]), model="m", faces=())
    expected = ("read", None) if expression else ("unreadable", "uncertain")
    assert (reading.expression, reading.status, reading.reason) == (expression, *expected)
