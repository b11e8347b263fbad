import numpy as np
import pytest

from recognition.classifiers.lda import MulticlassLda
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.split import Split

LINEAR = Method("linear", "depth", (), MulticlassLda(), frames=1, mirror=False)


def dataset(people, expressions=("happy", "sad"), takes=1):
    """Each person shows each expression in a way that is wholly their own, so only memory can read it."""
    rng = np.random.default_rng(0)
    return Dataset.of(
        (look + rng.normal(0, 0.1, look.shape), expression, f"p{person}")
        for person in range(people)
        for expression in expressions
        for look in [rng.normal(size=(1, 10, 10))] * takes
    )


def test_remembering_people_passes_the_papers_protocol_but_not_the_person_independent_one():
    clips = dataset(people=24, takes=6)
    [by_clip], [by_person] = (cross_validate(LINEAR, clips, Protocol(split)) for split in (Split.CLIP, Split.PERSON))
    assert by_clip.mean_recall > 0.95
    assert by_person.mean_recall < 0.7


def test_by_default_each_clip_is_tested_once_among_strangers():
    clips = dataset(people=9, takes=2)
    folds = Protocol().parts(clips)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(clips)))
    assert not any(set(clips.people[training]) & set(clips.people[test]) for training, test in folds)


def test_the_papers_protocol_trains_on_30_clips_a_class_and_tests_10():
    clips = dataset(people=40)
    counts = [[np.sum(clips.expressions[part] == "sad") for part in fold] for fold in Protocol(Split.CLIP).parts(clips)]
    assert counts == [[30, 10]] * 4


def test_mean_recall_weighs_classes_alike_and_its_interval_counts_people():
    shown = np.array(["a", "a", "a", "b"] * 10)
    read_as_b = np.array([False, False, False, True] * 5 + [False] * 20)
    clips = Dataset(np.zeros(40), shown, people=np.repeat(["easy", "hard"], 20))
    outcome = Outcome(clips, np.array(["a", "b", "never shown"]), np.eye(3)[read_as_b.astype(int)])
    assert {name: row.tolist() for name, row in outcome.confusion.items()} == {"a": [1, 0, 0], "b": [0.5, 0.5, 0]}
    assert (outcome.mean_recall, outcome.interval) == (0.75, (0.5, 1))


@pytest.mark.parametrize("people", [1, 4])
def test_a_few_people_who_score_alike_are_no_certainty(people):
    clips = dataset(people, takes=4 // people)
    always_happy = Outcome(clips, clips.classes, np.tile([1, 0], (8, 1)))
    assert always_happy.interval == pytest.approx((0.2, 0.8), abs=0.01)


@pytest.mark.parametrize(
    ("clips", "cause"),
    [
        (dataset(people=3, takes=4), "4 folds by person need as many people.*show 3"),
        (dataset(people=8, expressions=["sad"]), "Every usable sample shows sad"),
        (dataset(people=4)[np.arange(7)], "'sad' has 3"),
        (dataset(people=4, takes=4)[np.r_[:12, 16:20, 24:28]], "too few 'sad' samples"),
    ],
)
def test_too_little_data_is_refused_with_what_it_lacks(clips, cause):
    with pytest.raises(InputError, match=cause):
        Protocol().parts(clips)
