"""Simulated homes whose sensor and whose way of showing distress are both new to the shipped network."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np

from harness.data import resting_face
from recognition.arrays import Floats
from recognition.classifiers.model import Model
from recognition.classifiers.network import NetworkModel
from recognition.evaluation.answers import CALM, DISTRESS, Answers
from recognition.evaluation.cross_validation import Protocol
from recognition.evaluation.dataset import Dataset, LabelledClip
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.simulated import MAX_PEOPLE, RESTING_CLIPS
from recognition.faces.inspection import inspect
from recognition.models import load_model
from recognition.pipeline import Reader
from recognition.reading import USUAL_DISTRESS
from recognition.simulation.acts import DISTRESS_ACTS, expression_of
from recognition.simulation.sensors import SensorModel
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Studio, film, stage
from recognition.training.fine_tuning import FineTuning

SENSOR = SensorModel(
    450, (480, 640), 1.8, baseline_mm=0, grain_px=1.5, blur_px=1.4, warp_mm=1.1, steepest=10, eye_offset_mm=(-1, 1)
)
"""An invented time-of-flight sensor, which is not among `SENSOR_MODELS`. Against the two that the network learnt from,
its blur is about twice as wide and its noise coarser. It loses slopes sooner, and sees open eyes too near."""
SHOOT = Shoot(SENSOR, (600, 1200), strength=None, most_yaw=25, most_pitch=15)
SEEDS = range(106, 109)
"""One for each home. The design and its settings were chosen on lower ones."""
PEOPLE, TAKES = 10, 2
RECORDED = (*["brace"] * 8, "rest", "rest", "talk", "chew", "sleep", "mouthing", "happy", "laugh")
NOT_RECORDED = (*DISTRESS_ACTS, "squint", "concentrate", "cough", "yawn", "listen", "grin", "surprise")

Figures = dict[str, dict[str, float]]
"""For each model on each set of acts."""


def recordings(studio: Studio, numbers: range, acts: tuple[str, ...]) -> Dataset:
    """Of elders, each at their own strength. A clip that no model would be shown is left out.

    As in a room, the resting face comes from one sitting, in a pose that is not seen again.
    """
    reader, resting_mm = Reader.load(), dict[str, Floats]()

    def clips(number: int) -> Iterator[LabelledClip]:
        rng, elder = np.random.default_rng(number), studio.person(number, elder=True)
        resting = None
        while resting is None:
            sitting = replace(SHOOT.draw(rng, elder, "rest"), close_up=True)
            scene = stage(rng, sitting)
            resting = resting_face(reader, (film(rng, elder, sitting, scene).clip for _ in range(RESTING_CLIPS)))
        resting_mm[str(number)] = resting.face_mm
        for act in acts:
            clip = film(rng, elder, replace(SHOOT.draw(rng, elder, act), close_up=True)).clip
            if (faces_mm := inspect(reader.finder, clip, resting).faces_mm) is not None:
                yield faces_mm, expression_of(act), str(number)

    return Dataset.of(clip for number in numbers for clip in clips(number)).with_resting(resting_mm)


def measure(studio: Studio, tuning: FineTuning, *, tiny: bool) -> dict[str, object]:
    """Each figure is the mean over the homes. One home's gain owes much to who lives there."""
    homes = [one_home(studio, tuning, seed, tiny=tiny) for seed in SEEDS[: 1 if tiny else None]]
    gains = [1 - home["new_on_recorded_acts"]["errors"] / home["shipped_on_recorded_acts"]["errors"] for home in homes]
    return {
        "fine_tuning_gain": round(fmean(gains), 4),
        "fine_tuning_gain_by_home": [round(gain, 4) for gain in gains],
        "fine_tuning": {
            column: {name: round(fmean(home[column][name] for home in homes), 4) for name in figures}
            for column, figures in homes[0].items()
        },
    }


def one_home(studio: Studio, tuning: FineTuning, seed: int, *, tiny: bool) -> Figures:
    first, people = HELD_OUT + seed * MAX_PEOPLE, 2 if tiny else PEOPLE
    taught, others = range(first, first + people), range(first + people, first + 2 * people)
    if tiny:
        few = recordings(studio, taught, ("brace", "rest") * 2)
        return compared(tuning, Protocol(folds=2), few, few, few)
    parts = (taught, RECORDED * TAKES), (others, RECORDED * TAKES), (others, NOT_RECORDED * TAKES)
    return compared(tuning, Protocol(), *(recordings(studio, *part) for part in parts))


def compared(tuning: FineTuning, folds: Protocol, taught: Dataset, alike: Dataset, other: Dataset) -> Figures:
    """Trains as `mien-fer train` does. Other people then show the same acts in `alike`, and the rest in `other`."""
    models = {"shipped": load_model(), "new": NetworkModel(tuning.train(tuning.cross_validate(taught, folds), 0))}
    return {
        f"{name}_on_{acts}": _figures(model, dataset)
        for name, model in models.items()
        for acts, dataset in {"recorded_acts": alike, "other_acts": other}.items()
    }


def _figures(model: Model, dataset: Dataset) -> dict[str, float]:
    answers = Answers(Outcome.of_model(model, dataset), model.distress_classes, USUAL_DISTRESS)
    shares = {f"{shown}_read_as_distress": answers.share(shown, DISTRESS) or 0 for shown in (DISTRESS, CALM)}
    return {"clips": len(dataset), "errors": answers.errors, **shares}
