from dataclasses import replace

import numpy as np
import pytest
import torch

from recognition.classifiers.network import NetworkModel
from recognition.evaluation.answers import DISTRESS, Answers
from recognition.evaluation.outcome import Outcome
from recognition.model_file import SHIPPED, ModelFile
from recognition.models import load_model
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.training.backstop import Backstop
from recognition.training.fine_tuning import CrossValidated, FineTuning
from recognition.training.rehearsal import Rehearsal
from recognition.training.reopening import reopen


@pytest.fixture(scope="module")
def faces():
    return Rehearsal.load().check


@pytest.mark.parametrize("has_resting", [True, False])
def test_training_goes_on_from_the_very_network_that_is_served(faces, has_resting):
    network, [face_mm] = reopen(ModelFile.load(SHIPPED / "network.npz")), faces.faces[3]
    resting_mm = faces.resting_mm[3] if has_resting else np.full_like(face_mm, np.nan)
    served = load_model().predict(face_mm[None], resting_mm)
    with torch.no_grad():
        [reopened] = network(torch.from_numpy(np.array([[face_mm, resting_mm]])))
    np.testing.assert_allclose(reopened, [*served.probabilities, served.eyes_closed], atol=1e-3)


def test_the_faces_that_check_for_forgetting_are_of_other_people_and_show_everything():
    rehearsal = Rehearsal.load()
    assert not set(rehearsal.practice.people) & set(rehearsal.check.people)
    assert set(rehearsal.check.classes) == set(EXPRESSIONS)


def test_it_learns_a_new_label_and_keeps_the_distress_that_the_recordings_lack(faces):
    calm = faces[np.isin(faces.expressions, ["neutral", "happy"])]
    renamed = replace(calm, expressions=np.where(calm.expressions == "happy", "beaming", "neutral"))
    taught, others = (renamed[part] for part in np.array_split(np.arange(len(renamed)), 2))
    tested = CrossValidated(Outcome.of_model(load_model(), taught), temperatures=torch.ones(2))
    new = NetworkModel(FineTuning(max_updates=40).train(tested, seed=0))

    assert new.classes == (*EXPRESSIONS, "beaming")
    assert Outcome.of_model(new, others).among_those_shown().mean_recall > 0.7
    distressed = faces[np.isin(faces.expressions, USUAL_DISTRESS)]
    before, after = (
        Answers(Outcome.of_model(model, distressed), USUAL_DISTRESS, USUAL_DISTRESS).share(DISTRESS, DISTRESS)
        for model in (load_model(), new)
    )
    assert after >= before > 0.5
    clip = distressed.faces[0], distressed.resting_mm[0]
    assert new.predict(*clip).eyes_closed == pytest.approx(load_model().predict(*clip).eyes_closed, abs=1e-3)


def test_only_a_kind_of_distress_that_was_taught_can_be_unlearnt():
    def sure_of(*names):
        return torch.eye(len(EXPRESSIONS))[list(map(EXPRESSIONS.index, names))]

    network = reopen(ModelFile.load(SHIPPED / "network.npz"))
    backstop = Backstop(network, network, taught=["neutral", "pain"])
    chosen = backstop.choose(sure_of("neutral", "neutral", "pain"), shipped=sure_of("pain", "sad", "happy"))
    assert chosen.equal(sure_of("neutral", "sad", "pain"))
