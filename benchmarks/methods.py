"""The published methods on simulated faces, under the depth paper's protocol: 4 folds of 40 clips a class.

The people are those of `mien-fer reproduce` with its default seed. No parameter was chosen on them.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from harness.data import FACE_MODEL
from recognition.classifiers.catalogue import COLOUR_METHODS, COLOUR_SPACES, DEPTH_METHODS, GREY_METHODS, METHODS
from recognition.classifiers.method import Method
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.simulated import Cast
from recognition.evaluation.split import Split
from recognition.simulation.studio import Studio


def run(*, tiny: bool) -> dict[str, object]:
    cast = Cast(Studio.open(FACE_MODEL, anny=not tiny), people=1 if tiny else 40)
    name = "pca-hmm" if tiny else "ldpp-dbn"  # A DBN is slow to train at any size.
    proposed = [METHODS[name]]
    datasets = [*cast.depth_clips(), cast.colour_clips(), cast.photos()[0]]
    alone, against_rest, videos, photos = map(_as_four_people, datasets) if tiny else datasets
    few_people = alone if tiny else replace(cast, people=4, takes=10).depth_clips()[0]
    depth = mean_recalls(proposed if tiny else DEPTH_METHODS, alone)
    grey = mean_recalls(GREY_METHODS[: 1 if tiny else None], videos)
    colour = mean_recalls(COLOUR_METHODS[: 1 if tiny else None], photos)
    return {
        "depth_systems": len(depth),
        "grey_systems": len(grey),
        "colour_spaces": sum(f"{space}-gabor" in colour for space in COLOUR_SPACES),
        "ldpp_dbn_paper_protocol": depth[name],
        "ldpp_dbn_person_independent": mean_recalls(proposed, alone, Split.PERSON)[name],
        "ldpp_dbn_paper_protocol_with_resting_face": mean_recalls(proposed, against_rest)[name],
        "ldpp_dbn_4_people_10_takes": mean_recalls(proposed, few_people)[name],
        "depth_clips": len(alone),
        "mean_recall": depth | grey | colour,
    }


def mean_recalls(methods: Iterable[Method], dataset: Dataset, split: Split = Split.CLIP) -> dict[str, float]:
    outcomes = {method.name: cross_validate(method, dataset, Protocol(split))[0] for method in methods}
    return {name: round(outcome.mean_recall, 4) for name, outcome in outcomes.items()}


def _as_four_people(dataset: Dataset) -> Dataset:
    """Four folds need four people, and filming is slow."""
    copies = dataset[np.tile(np.arange(len(dataset)), 4)]
    return replace(copies, people=np.repeat(list("abcd"), len(dataset)))
