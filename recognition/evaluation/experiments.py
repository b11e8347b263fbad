"""Both papers' experiments, on whichever faces there are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from recognition.arrays import Floats
from recognition.classifiers.catalogue import COLOUR_METHODS, DEPTH_METHODS, GREY_METHODS, method_named
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.material import Faces, Material
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.papers import PUBLISHED_RECALLS
from recognition.evaluation.split import Split
from recognition.models import load_model
from recognition.training.fine_tuning import FineTuning

TUNED, AS_SHIPPED = "network", "network, as shipped"


@dataclass(frozen=True)
class Comparison:
    """Each method's outcomes under each split: on the data set, then on each of its variants."""

    datasets: dict[Split, Dataset]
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
    proposed = [method_named(name) for name in ("ldpp-hmm", "ldpp-dbn")]
    depth = compare(DEPTH_METHODS, protocol, material.depth, network=True) if material.depth else None
    against_rest = compare(proposed, protocol, material.against_rest, network=True) if material.against_rest else None
    grey = compare(GREY_METHODS, protocol, material.grey) if material.grey else None
    colour = compare(COLOUR_METHODS, protocol, material.photos) if material.photos else None
    insight = None
    if faces := material.depth or material.grey:
        insight = _look_inside(method_named("ldpp-dbn" if depth else "grey-ldpp-dbn"), faces, protocol)
    return Reproduction(material, protocol, depth, against_rest, grey, colour, insight)


def compare(methods: Sequence[Method], protocol: Protocol, faces: Faces, *, network: bool = False) -> Comparison:
    """Under both protocols, or under the one that the data allow."""
    left_out, datasets, outcomes = _impossible_splits(protocol, faces), {}, {}
    for split in (split for split in faces if split not in left_out):
        (datasets[split], *variants), folds = faces[split], replace(protocol, split=split)
        outcomes[split] = {each.name: cross_validate(each, datasets[split], folds, *variants) for each in methods}
        if network:
            outcomes[split] |= networks(FineTuning(), datasets[split], folds)
    return Comparison(datasets, outcomes, left_out)


def networks(tuning: FineTuning, dataset: Dataset, protocol: Protocol) -> dict[str, list[Outcome]]:
    """Fine-tuned on each fold's training clips, and not. Like the other methods, it chooses among the classes shown."""
    tuned, shipped = tuning.cross_validate(dataset, protocol).outcome, Outcome.of_model(load_model(), dataset)
    return {TUNED: [tuned.among_those_shown()], AS_SHIPPED: [shipped.among_those_shown()]}


def _check_enough(material: Material, protocol: Protocol) -> None:
    """Fail now, and not after the first experiment."""
    kinds = {
        "depth samples": material.depth,
        "depth samples with a resting face": material.against_rest,
        "photos and videos": material.grey,
        "photos": material.photos,
    }
    for kind, faces in kinds.items():
        if faces and len(causes := _impossible_splits(protocol, faces)) == len(faces):
            raise InputError(f"The usable {kind} are too few: {faces[Split.PERSON][0]}. {causes[Split.PERSON]}")


def _impossible_splits(protocol: Protocol, faces: Faces) -> dict[Split, str]:
    causes = {}
    for split, (dataset, *_) in faces.items():
        try:
            replace(protocol, split=split).parts(dataset)
        except InputError as error:
            causes[split] = str(error)
        if split is Split.CLIP and len(set(zip(dataset.people, dataset.expressions, strict=True))) == len(dataset):
            causes[split] = "Nobody repeats an expression, so folds by clip would teach a person's every other one."
    return causes


def _look_inside(method: Method, faces: Faces, protocol: Protocol) -> Insight:
    split = next(split for split in faces if split not in _impossible_splits(protocol, faces))
    dataset = faces[split][0]
    training, test = (dataset[clips] for clips in replace(protocol, split=split).parts(dataset)[0])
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
        without_pretraining=compare([cold], protocol, faces),
    )
