"""Both papers' experiments, on whichever faces there are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from recognition.arrays import Floats
from recognition.classifiers.catalogue import COLOUR_METHODS, DEPTH_METHODS, GREY_METHODS, method_named
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.material import Material
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.papers import PUBLISHED_RECALLS
from recognition.evaluation.split import Split

SPLITS = (Split.CLIP, Split.PERSON)


@dataclass(frozen=True)
class Comparison:
    """Each method's outcomes under each split: on the data set, then on each of its variants."""

    dataset: Dataset
    outcomes: dict[Split, dict[str, list[Outcome]]]
    left_out: dict[Split, str]
    """Why the data do not allow a split."""

    def ranking(self, split: Split) -> list[list[str]]:
        """The methods that the depth paper compares, from worst to best, with those that tie together."""
        by_method = self.outcomes[split]
        recalls = {name: round(by_method[name][0].mean_recall, 6) for name in PUBLISHED_RECALLS if name in by_method}
        return [[name for name in recalls if recalls[name] == level] for level in sorted(set(recalls.values()))]


@dataclass(frozen=True)
class Insight:
    """The inside of LDPP-PCA-GDA-DBN, trained on one fold's training clips."""

    eigenvalues: Floats
    projections: dict[str, tuple[Dataset, Floats]]
    """The "training" and the "test" clips, each with the GDA features of their middle frames."""
    losses: dict[str, Floats]
    without_pretraining: Comparison


@dataclass(frozen=True)
class Reproduction:
    material: Material
    protocol: Protocol
    depth: Comparison | None
    against_rest: Comparison | None
    grey: Comparison | None
    colour: Comparison | None
    insight: Insight | None


def reproduce(material: Material, protocol: Protocol) -> Reproduction:
    _check_enough(material, protocol)
    depth = compare(DEPTH_METHODS, protocol, material.depth) if material.depth else None
    proposed = [method_named(name) for name in ("ldpp-hmm", "ldpp-dbn")]
    against_rest = compare(proposed, protocol, material.against_rest) if material.against_rest else None
    grey = compare(GREY_METHODS, protocol, material.grey) if material.grey else None
    colour = compare(COLOUR_METHODS, protocol, *material.photos) if material.photos else None
    insight = None
    if comparison := depth or grey:
        dbn = method_named("ldpp-dbn" if depth else "grey-ldpp-dbn")
        insight = _look_inside(dbn, comparison.dataset, replace(protocol, split=[*comparison.outcomes][-1]))
    return Reproduction(material, protocol, depth, against_rest, grey, colour, insight)


def compare(methods: Sequence[Method], protocol: Protocol, dataset: Dataset, *variants: Dataset) -> Comparison:
    """Under both splits, or under the one that the data allow."""
    left_out = _impossible_splits(protocol, dataset)
    protocols = {split: replace(protocol, split=split) for split in SPLITS if split not in left_out}
    outcomes = {
        split: {method.name: cross_validate(method, dataset, folds, *variants) for method in methods}
        for split, folds in protocols.items()
    }
    return Comparison(dataset, outcomes, left_out)


def _check_enough(material: Material, protocol: Protocol) -> None:
    """Fail now, and not after the first experiment."""
    datasets = {
        "depth samples": material.depth,
        "depth samples with a resting face": material.against_rest,
        "photos and videos": material.grey,
        "photos": material.photos[0] if material.photos else None,
    }
    for kind, dataset in datasets.items():
        if dataset and len(causes := _impossible_splits(protocol, dataset)) == len(SPLITS):
            raise InputError(f"The usable {kind} are too few: {dataset}. {causes[Split.CLIP]}")


def _impossible_splits(protocol: Protocol, dataset: Dataset) -> dict[Split, str]:
    causes = {}
    for split in SPLITS:
        try:
            replace(protocol, split=split).parts(dataset)
        except InputError as error:
            causes[split] = str(error)
    return causes


def _look_inside(method: Method, dataset: Dataset, protocol: Protocol) -> Insight:
    training, test = (dataset[clips] for clips in protocol.parts(dataset)[0])
    cold = method.seeded(protocol.seed).set_params(dbn__pretraining_updates=0)
    trained = {
        name: variant.seeded(protocol.seed).fit(training.faces, training.expressions)
        for name, variant in {"with pre-training": method, "without": cold}.items()
    }
    whole = trained["with pre-training"]
    return Insight(
        eigenvalues=whole.parts["pca"].learnt()["eigenvalues_"],
        projections={
            name: (clips, whole.features(clips.faces)[:, whole.frames // 2])
            for name, clips in {"training": training, "test": test}.items()
        },
        losses={name: variant.classifier.learnt()["losses_"] for name, variant in trained.items()},
        without_pretraining=compare([cold], protocol, dataset),
    )
