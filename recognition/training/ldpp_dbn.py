"""Training the shipped LDPP-PCA-GDA-DBN model, on the same kind of simulated people as the network."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recognition.classifiers.catalogue import method_named
from recognition.classifiers.method_model import Calibrated, MethodModel
from recognition.clip import FRAMES_PER_CLIP
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.faces.finder import Finder
from recognition.faces.resting import RestingFace
from recognition.model_file import ModelFile
from recognition.simulation.acts import CONTORTION, expression_of
from recognition.simulation.studio import Studio
from recognition.training.labelled_faces import LabelledClip, film_person
from recognition.training.parallel import simulate
from recognition.training.temperature import fit_temperature

PEOPLE, CALIBRATING_PEOPLE, CLIPS_EACH = 1200, 60, 12
LEAST_PEOPLE = 8
# Many more clips than the paper's 240 allow a closer fit, and these sensors are noisier.
SETTINGS = {
    "max_learning_frames": 24_000,
    "mirror": True,
    "relief__symmetric": False,
    "relief__sigma_px": 1.2,
    "relief__margin_px": 8,
    "relief__shape_px": 0,
    "relief__zoom": 1,
    "ldpp__grid": 8,
    "pca__n_components": 150,
    "pca__max_inputs": 4096,
    "gda__width": 1,
    "gda__ridge": 1e-5,
    "gda__max_support": 1000,
    "dbn__clip_noise": 0,
    "dbn__noise": 0.15,
    "dbn__tuning_updates": 4000,
}


def rebuild(studio: Studio, seed: int, effort: float = 1) -> ModelFile:
    """`effort` scales the number of people. Calibration is on other people, in single frames and in whole clips."""
    calibrating, teaching = (max(round(count * effort), LEAST_PEOPLE) for count in (CALIBRATING_PEOPLE, PEOPLE))
    return fit(
        _filmed(studio, range(teaching), (1, 1, 1, 3), seed),
        _filmed(studio, range(teaching, teaching + calibrating), (1, FRAMES_PER_CLIP), seed + 1),
        seed,
    )


def _filmed(studio: Studio, numbers: range, frames: tuple[int, ...], seed: int) -> Dataset:
    average = Finder.load().average_face

    def one(rng: Generator, index: int) -> tuple[RestingFace, list[LabelledClip]]:
        return film_person(rng, studio.person(numbers[index]), average, CLIPS_EACH, frames)

    people = dict(zip(map(str, numbers), simulate(one, len(numbers), seed, "Simulating people"), strict=True))
    clips = (
        (clip.faces_mm, expression_of(clip.shot.act), person)
        for person, (_, own) in people.items()
        for clip in own
        if clip.shot.act != CONTORTION
    )
    resting = {person: face.face_mm for person, (face, _) in people.items()}
    return Dataset.of(clips, max(frames)).with_resting(resting)


def fit(teaching: Dataset, calibrating: Dataset, seed: int) -> ModelFile:
    def calibrated(teaching: Dataset, calibrating: Dataset) -> Calibrated:
        method = method_named("ldpp-dbn").set_params(**SETTINGS).seeded(seed).fit(teaching.inputs, teaching.expressions)
        # Half precision is plenty for the two large arrays, and the zeros that it leaves halve the file.
        for array in (method.parts["pca"].learnt()["components_"], method.parts["gda"].learnt()["support_"]):
            array[:] = array.astype(np.float16)
        outcome = Outcome(calibrating, method.classes_, method.decision_function(calibrating.inputs))
        return Calibrated(method, fit_temperature(outcome.scores, outcome.targets))

    alone = calibrated(replace(teaching, resting_mm=None), replace(calibrating, resting_mm=None))
    return MethodModel(alone, calibrated(teaching, calibrating)).to_file()
