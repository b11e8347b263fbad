"""How far readings can be trusted, from raw frames, on real young adults and on simulated elders.

Both shipped models read the same clips. The default model's figures stand at the top level, and both models'
with their intervals under `models`. A colon in a figure's name marks a part of it, or another way to count it.
"""

import math

from benchmarks.readings import on_elders, on_real_faces
from benchmarks.tally import Tally
from harness.data import FACE_MODEL
from recognition.classifiers.network import NetworkModel
from recognition.faces.finder import Finder
from recognition.models import DEFAULT_MODEL, SHIPPED_MODELS
from recognition.pipeline import Reader
from recognition.simulation.studio import Studio
from recognition.training import network
from recognition.training.examples import Examples
from recognition.training.parallel import simulate

ELDERS = 100
LEFT_OUT = ("pain", "fear")
"""The two that lie nearest to a calm expression: pain to a smile, and fear to surprise."""
TRIAL_EFFORT = 0.1


def run(*, tiny: bool) -> dict[str, object]:
    studio = Studio.open(FACE_MODEL, anny=not tiny)
    readers = {name: Reader.load(name) for name in SHIPPED_MODELS}
    trials = _trained_without_each(studio, 0.0002 if tiny else TRIAL_EFFORT)
    elders = simulate(
        lambda rng, number: on_elders.read(rng, studio, number, readers, trials, tiny=tiny),
        1 if tiny else ELDERS,
        0,
        "Reading elders",
    )
    figures, intervals = {}, {}
    for name, reader in readers.items():
        tally = Tally()
        tally.add(on_real_faces.read(reader, studio.face_models[0], tiny=tiny))
        tally.add(outcome for elder in elders for outcome in elder[name].outcomes)
        figures[name] = tally.shares() | {
            "real_worst_person_negative": tally.worst_person("real_calm_negative"),
            "elder_calibration_error": on_elders.calibration_error([elder[name] for elder in elders]),
        }
        intervals[name] = tally.intervals()
    models = {name: {"figures": figures[name], "intervals": intervals[name]} for name in readers}
    return {**{key: value for key, value in figures[DEFAULT_MODEL].items() if ":" not in key}, "models": models}


def _trained_without_each(studio: Studio, effort: float) -> dict[str, Reader]:
    finder = Finder.load()
    examples = Examples.simulate(studio, finder.average_face, math.ceil(network.PEOPLE * effort), seed=0)
    files = {kind: network.fit(examples.without(kind), finder.average_face.face_mm, 0, effort) for kind in LEFT_OUT}
    return {kind: Reader(finder, NetworkModel(file)) for kind, file in files.items()}
