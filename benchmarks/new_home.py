"""A simulated home whose sensor and whose way of showing distress are both new to the shipped network."""

from collections.abc import Iterator
from dataclasses import replace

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
from recognition.simulation.studio import HELD_OUT, Studio, film
from recognition.training.fine_tuning import FineTuning

SENSOR = SensorModel(
    450, (480, 640), 1.8, baseline_mm=0, grain_px=1.5, blur_px=1.4, warp_mm=1.1, steepest=10, eye_offset_mm=(-1, 1)
)
"""An invented time-of-flight sensor, which is not among `SENSOR_MODELS`. Against the two that the network learnt from,
its blur is about twice as wide and its noise coarser. It loses slopes sooner, and sees open eyes too near."""
SHOOT = Shoot(SENSOR, (600, 1200), strength=None, most_yaw=25, most_pitch=15)
PEOPLE, TAKES = 10, 2
RECORDED = (*["brace"] * 8, "rest", "rest", "talk", "chew", "sleep", "mouthing", "happy", "laugh")
NOT_RECORDED = (*DISTRESS_ACTS, "squint", "concentrate", "cough", "yawn", "listen", "grin", "surprise")


def recordings(studio: Studio, numbers: range, acts: tuple[str, ...]) -> Dataset:
    """Of elders, each at their own strength. A clip that no model would be shown is left out."""
    reader, resting_mm = Reader.load(), dict[str, Floats]()

    def clips(number: int) -> Iterator[LabelledClip]:
        rng, elder = np.random.default_rng(number), studio.person(number, elder=True)
        shots = (replace(SHOOT.draw(rng, elder, act), close_up=True) for act in ("rest",) * RESTING_CLIPS + acts)
        takes = [film(rng, elder, shot).clip for shot in shots]
        if resting := resting_face(reader, takes[:RESTING_CLIPS]):
            resting_mm[str(number)] = resting.face_mm
            for act, clip in zip(acts, takes[RESTING_CLIPS:], strict=True):
                if (faces_mm := inspect(reader.finder, clip, resting).faces_mm) is not None:
                    yield faces_mm, expression_of(act), str(number)

    return Dataset.of(clip for number in numbers for clip in clips(number)).with_resting(resting_mm)


def measure(studio: Studio, tuning: FineTuning, seed: int, *, tiny: bool) -> dict[str, object]:
    first, people = HELD_OUT + seed * MAX_PEOPLE, 2 if tiny else PEOPLE
    taught, others = range(first, first + people), range(first + people, first + 2 * people)
    if tiny:
        few = recordings(studio, taught, ("brace", "rest") * 2)
        return compared(tuning, Protocol(folds=2), few, few, few)
    parts = (taught, RECORDED * TAKES), (others, RECORDED * TAKES), (others, NOT_RECORDED * TAKES)
    return compared(tuning, Protocol(), *(recordings(studio, *part) for part in parts))


def compared(tuning: FineTuning, folds: Protocol, taught: Dataset, alike: Dataset, other: Dataset) -> dict[str, object]:
    """Trains as `mien-fer train` does. Other people then show the same acts in `alike`, and the rest in `other`."""
    models = {"shipped": load_model(), "new": NetworkModel(tuning.train(tuning.cross_validate(taught, folds), 0))}
    figures = {
        f"{name}_on_{acts}": _figures(model, dataset)
        for name, model in models.items()
        for acts, dataset in {"recorded_acts": alike, "other_acts": other}.items()
    }
    before, after = (figures[f"{name}_on_recorded_acts"]["errors"] for name in models)
    return {"fine_tuning_gain": round(1 - after / before, 4), "fine_tuning": {"clips_taught": len(taught), **figures}}


def _figures(model: Model, dataset: Dataset) -> dict[str, float]:
    answers = Answers(Outcome.of_model(model, dataset), model.distress_classes, USUAL_DISTRESS)
    shares = {f"{shown}_read_as_distress": answers.share(shown, DISTRESS) or 0 for shown in (DISTRESS, CALM)}
    return {
        name: round(value, 4) for name, value in {"clips": len(dataset), "errors": answers.errors, **shares}.items()
    }
