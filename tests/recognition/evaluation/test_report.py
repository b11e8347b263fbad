import numpy as np
import pytest

from recognition.evaluation.cross_validation import Protocol
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.experiments import Comparison, Reproduction
from recognition.evaluation.material import Material
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.report import render
from recognition.evaluation.split import Split

CLIPS = Dataset(np.zeros(4), np.array(["happy"] * 4), np.array(list("abcd")))


@pytest.mark.parametrize(
    ("hits", "verdict"),
    [((1, 2, 3), "This is the paper's order"), ((1, 1, 3), "Apart from the ties"), ((2, 1, 3), "This is not the")],
)
def test_the_report_says_whether_the_methods_rank_as_published(hits, verdict):
    outcomes = {
        name: [Outcome(CLIPS, np.array(["sad", "happy"]), np.eye(2)[[1] * right + [0] * (4 - right)])]
        for name, right in zip(("pca-hmm", "lbp-hmm", "ldpp-dbn"), hits, strict=True)
    }
    depth = Comparison({Split.PERSON: CLIPS}, {Split.PERSON: outcomes}, left_out={})
    material = Material("Made up.", {Split.PERSON: (CLIPS,)}, {}, {}, {})
    assert verdict in render(Reproduction(material, Protocol(), depth, None, None, None, None))
