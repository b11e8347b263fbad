import numpy as np
import pytest

from recognition.commands.train_network import conclusion
from recognition.evaluation.answers import Answers
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.split import Split

CLIPS = Dataset(np.zeros(24), np.array(["neutral", "neutral", "pain"] * 8), np.repeat(list("abcdefgh"), 3))


def answers(distress):
    """The chance of pain that a model gives to each person's three clips."""
    chances = np.resize(distress, len(CLIPS))
    return Answers(Outcome(CLIPS, CLIPS.classes, np.stack([1 - chances, chances], 1)), ["pain"], ["pain"])


RIGHT, DOUBTFUL, ALARMIST = answers([0, 0, 1]), answers([0, 0, 0.5]), answers([0, 1, 1])
ONE_MISS = answers([0, 0, 0] + [0, 0, 1] * 7)


def test_doubt_is_counted_apart_and_is_an_error_that_weighs_as_much_for_the_rarer_kind():
    assert DOUBTFUL.counts == {
        "calm": {"calm": 16, "distress": 0, "in doubt": 0},
        "distress": {"calm": 0, "distress": 0, "in doubt": 8},
    }
    assert (RIGHT.errors, DOUBTFUL.errors, ALARMIST.errors) == (0, 0.5, 0.25)


@pytest.mark.parametrize(
    ("own", "kept", "words"),
    [
        ((DOUBTFUL, RIGHT), (RIGHT, RIGHT), "is better than the shipped one: 0.0% errors against 50.0%."),
        ((RIGHT, RIGHT), (RIGHT, RIGHT), "no better than the shipped one: 0.0% errors against 0.0%. Keep"),
        ((RIGHT, DOUBTFUL), (RIGHT, RIGHT), "no better"),
        ((ONE_MISS, RIGHT), (RIGHT, RIGHT), "which could be luck"),
        ((DOUBTFUL, RIGHT), (RIGHT, ONE_MISS), "but worse on other faces"),
        ((DOUBTFUL, RIGHT), (RIGHT, ALARMIST), "but worse on other faces"),
    ],
)
def test_training_says_plainly_whether_the_new_model_is_better(own, kept, words):
    assert words in conclusion(own, kept, Split.PERSON)
