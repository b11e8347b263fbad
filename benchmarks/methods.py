"""The published methods and the network on simulated faces, under both protocols, and what fine-tuning gains.

The people are those of `mien-fer reproduce` with the first of `SEEDS`. Each other seed gives one more group of four,
for the paper's own method. Settings were chosen on lower seeds.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from benchmarks import new_home
from harness.data import FACE_MODEL
from recognition.classifiers.catalogue import COLOUR_METHODS, COLOUR_SPACES, DEPTH_METHODS, GREY_METHODS, METHODS
from recognition.classifiers.method import Method
from recognition.evaluation.cross_validation import Protocol, cross_validate
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.experiments import AS_SHIPPED, TUNED, networks
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.simulated import DEPTH_PAPERS_SIX, Cast
from recognition.evaluation.split import Split
from recognition.simulation.studio import Studio
from recognition.training.fine_tuning import FineTuning

SEEDS = range(100, 105)
MORE_STRANGERS = range(109, 112)
"""Each seed gives one more group of forty, for the network. One group may be lucky."""
CHANCE = 1 / len(DEPTH_PAPERS_SIX)

Outcomes = dict[str, list[Outcome]]
"""By method: on the clips, then on each variant of them."""


@dataclass(frozen=True)
class Trial:
    tiny: bool
    protocol: Protocol
    tuning: FineTuning

    def of(self, methods: Iterable[Method], *datasets: Dataset) -> Outcomes:
        dataset, *variants = map(self._enough, datasets)
        return {method.name: cross_validate(method, dataset, self.protocol, *variants) for method in methods}

    def with_networks(self, methods: Iterable[Method], dataset: Dataset) -> Outcomes:
        return self.of(methods, dataset) | networks(self.tuning, self._enough(dataset), self.protocol)

    def _enough(self, dataset: Dataset) -> Dataset:
        """Folds need several people, and filming is slow, so a tiny run copies its one."""
        if not self.tiny:
            return dataset
        copies = dataset[np.tile(np.arange(len(dataset)), 4)]
        return replace(copies, people=np.repeat(list("abcd"), len(dataset)))


def run(*, tiny: bool) -> dict[str, object]:
    studio, tuning = Studio.open(FACE_MODEL, anny=not tiny), FineTuning(max_updates=1) if tiny else FineTuning()
    by_clip, by_person = (
        Trial(tiny, Protocol(split, 2 if tiny else 4), tuning) for split in (Split.CLIP, Split.PERSON)
    )
    proposed = METHODS["pca-hmm" if tiny else "ldpp-dbn"]  # A DBN is slow to train at any size.
    in_depth = [proposed] if tiny else DEPTH_METHODS
    in_grey, in_colour = (methods[: 1 if tiny else None] for methods in (GREY_METHODS, COLOUR_METHODS))

    cast = Cast(studio, 1 if tiny else 40, SEEDS[0])
    (alone, against_rest), videos = cast.depth_clips(), cast.colour_clips()
    depth, grey = by_person.with_networks(in_depth, alone), by_person.of(in_grey, videos)
    rested, colour = by_person.with_networks([proposed], against_rest), by_person.of(in_colour, *cast.photos())

    few, *others = (replace(cast, seed=seed).with_repeated_takes() for seed in SEEDS)
    repeated = _recalls(by_clip.with_networks(in_depth, alone if tiny else few.depth_clips()[0]))
    repeated |= _recalls(by_clip.of(in_grey, videos if tiny else few.colour_clips()))
    more = [] if tiny else [_recalls(by_clip.of([proposed], group.depth_clips()[0])) for group in others]
    by_group = [recalls[proposed.name] for recalls in (repeated, *more)]
    strangers = (replace(cast, seed=seed).depth_clips()[1] for seed in ([] if tiny else MORE_STRANGERS))
    groups = [_recalls(each) for each in (rested, *(by_person.with_networks([], faces) for faces in strangers))]

    apart = _recalls(depth | grey | colour)
    lowest = min(recall for table in (repeated, apart) for name, recall in table.items() if name in METHODS)
    return {
        "depth_systems": len(in_depth),
        "grey_systems": len(grey),
        "colour_spaces": sum(f"{space}-gabor" in colour for space in COLOUR_SPACES),
        "ldpp_dbn_paper_protocol": round(fmean(by_group), 4),
        "ldpp_dbn_paper_protocol_by_group": by_group,
        "ldpp_dbn_person_independent": apart[proposed.name],
        "every_baseline_above_chance": lowest > CHANCE,
        "lowest_baseline": lowest,
        "network_person_independent": _recalls(rested)[TUNED],
        "network_person_independent_interval": [round(end, 4) for end in rested[TUNED][0].interval],
        "network_person_independent_mean_of_groups": round(fmean(group[TUNED] for group in groups), 4),
        "network_person_independent_by_group": {
            name: [group[name] for group in groups] for name in (TUNED, AS_SHIPPED)
        },
        "depth_clips": {"alone": len(alone), "against_rest": len(against_rest)},
        "mean_recall": {
            "repeated_takes": repeated,
            "people_apart": apart,
            "people_apart_against_rest": _recalls(rested),
            "people_apart_in_changed_light": _recalls(colour, variant=1),
        },
        **new_home.measure(studio, tuning, tiny=tiny),
    }


def _recalls(outcomes: Mapping[str, list[Outcome]], variant: int = 0) -> dict[str, float]:
    return {name: round(each[variant].mean_recall, 4) for name, each in outcomes.items()}
