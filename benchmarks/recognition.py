"""How far readings can be trusted, from raw frames, on real young adults and on simulated elders.

Both shipped models read the same clips. The default model's figures stand at the top level, and both models'
with their intervals under `models`.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from benchmarks.tally import Outcome, Tally
from harness.data import FACE_MODEL, FRONTAL_POSES, Picture, real_faces
from recognition.clip import Clip
from recognition.evaluation.grafting import LANDMARKS, graft
from recognition.faces.resting import RestingFace
from recognition.models import DEFAULT_MODEL, SHIPPED_MODELS
from recognition.pipeline import Reader, Unreadable
from recognition.reading import EXPRESSIONS, NEGATIVE, Reading, Status
from recognition.simulation import acts
from recognition.simulation.face_model import FaceModel
from recognition.simulation.people import Trait
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Studio, film
from recognition.training.parallel import simulate

RESTING_POSES, GRAFTED_POSES = (0, 2, 4, 6, 8), (1, 3)
ELDERS, RESTING_CLIPS = 100, 3
EVERYDAY_ACTS = ("rest", "talk", "chew", "sleep")
FIRST_ELDER = HELD_OUT + 500_000
USUAL = Shoot(SENSOR_MODELS["d415-vga"], (600, 1200), strength=(0.6, 1), most_yaw=25, most_pitch=15)
HARDER = {
    "distance_1200_to_2000": replace(USUAL, distance_mm=(1200, 2000)),
    "yaw_25_to_45": USUAL,
    "strength_0.3_to_0.6": replace(USUAL, strength=(0.3, 0.6)),
}


@dataclass(frozen=True)
class Results:
    outcomes: list[Outcome]
    confidences: list[tuple[float, bool]]
    """The likeliest class's probability, and whether that class was right."""


def run(*, tiny: bool) -> dict[str, object]:
    studio, pictures = Studio.open(FACE_MODEL, anny=not tiny), real_faces()
    readers = {name: Reader.load(name) for name in SHIPPED_MODELS}
    count = 1 if tiny else ELDERS
    elders = simulate(lambda rng, n: on_an_elder(rng, studio, FIRST_ELDER + n, readers), count, 0, "Reading elders")
    figures, intervals = {}, {}
    for name, reader in readers.items():
        tally = Tally()
        tally.add(on_real_faces(reader, pictures, studio.face_models[0]))
        tally.add(outcome for elder in elders for outcome in elder[name].outcomes)
        figures[name] = tally.shares() | {
            "real_worst_person_negative": tally.worst_person("real_calm_negative"),
            "elder_calibration_error": calibration_error(
                [pair for elder in elders for pair in elder[name].confidences]
            ),
        }
        intervals[name] = tally.intervals()
    models = {name: {"figures": figures[name], "intervals": intervals[name]} for name in readers}
    return {**{key: value for key, value in figures[DEFAULT_MODEL].items() if ":" not in key}, "models": models}


def on_real_faces(reader: Reader, pictures: list[Picture], ict: FaceModel) -> Iterator[Outcome]:
    for person in sorted({picture.person for picture in pictures}):
        own = [picture for picture in pictures if picture.person == person]
        at_rest = [picture for picture in own if picture.shown == "rest" and picture.pose in RESTING_POSES]
        resting = resting_face(reader, (picture.clip for picture in at_rest))
        for picture in own:
            if picture.shown in ("rest", "eyes-closed", "smile") and picture not in at_rest:
                reading, alone = reader.read(picture.clip, resting), reader.read(picture.clip)
                if picture.pose in FRONTAL_POSES:
                    yield "real_frontal_read", person, reading.status is Status.READ
                    if picture.shown == "smile":
                        yield "real_smile_happy:abstaining_is_a_miss", person, reading.expression == "happy"
                if alone.status is Status.READ:
                    yield "real_calm_negative:no_resting_face", person, alone.expression in NEGATIVE
                if reading.status is Status.READ:
                    yield "real_calm_negative", person, reading.expression in NEGATIVE
                if reading.status is Status.READ and picture.shown == "smile":
                    yield "real_smile_happy:every_pose", person, reading.expression == "happy"
                    if picture.pose in FRONTAL_POSES:
                        yield "real_smile_happy", person, reading.expression == "happy"
            if picture.shown == "rest" and picture.pose in GRAFTED_POSES:
                for act in sorted(NEGATIVE):
                    negative = reader.read(grafted(picture, ict, act), resting).expression in NEGATIVE
                    yield from (("grafted_negative", person, negative), (f"grafted_negative:{act}", person, negative))
                # If the bending itself looked like distress, the figure above would mean nothing.
                control = reader.read(grafted(picture, ict, "happy"), resting)
                yield "grafted_negative:happy_as_a_control", person, control.expression in NEGATIVE


def grafted(picture: Picture, ict: FaceModel, act: str) -> Clip:
    camera = picture.clip.intrinsics
    frame_mm = graft(picture.clip.frames_mm[0], camera, picture.landmarks_px(*LANDMARKS), ict, acts.typical(act))
    return Clip(frame_mm[None], camera)


def on_an_elder(rng: Generator, studio: Studio, number: int, readers: dict[str, Reader]) -> dict[str, Results]:
    elder, person = studio.person(number, elder=True), str(number)
    at_rest = (film(rng, elder, USUAL.draw(rng, elder, "rest")).clip for _ in range(RESTING_CLIPS))
    resting = resting_face(readers[DEFAULT_MODEL], at_rest)
    results = {name: Results([], []) for name in readers}

    def readings(clip: Clip, resting: RestingFace | None) -> Iterator[tuple[Results, Reading]]:
        return ((results[name], reader.read(clip, resting)) for name, reader in readers.items())

    # Everyone shows each class once, so the share read rightly is the mean of the six recalls.
    for expression in EXPRESSIONS:
        act = "rest" if expression == "neutral" else expression
        shot = USUAL.draw(rng, elder, act)
        groups = [
            expression,
            shot.posture,
            f"distance_{'600_to_900' if shot.distance_mm < 900 else '900_to_1200'}",
            f"yaw_{'0_to_12' if abs(shot.yaw) <= 12 else '13_to_25'}",
            f"age_{'70_to_84' if elder.age_years < 85 else '85_to_99'}",
            elder.model.name,
            *([elder.sex] if elder.sex else []),
            *(elder.traits - {Trait.REDUCED_EXPRESSION}),  # It has a row of its own, at lower strengths.
        ]
        clip = film(rng, elder, shot).clip
        for result, reading in readings(clip, resting):
            figures = ["elder_mean_recall", *(f"elder_mean_recall:{group}" for group in groups)]
            result.outcomes.extend((figure, person, reading.expression == expression) for figure in figures)
            if chances := reading.probabilities:
                result.confidences.append((max(chances.values()), chances[expression] == max(chances.values())))
        for result, reading in readings(clip, None):
            result.outcomes.append(("elder_mean_recall:no_resting_face", person, reading.expression == expression))

        condition = list(HARDER)[number % len(HARDER)]
        shot = HARDER[condition].draw(rng, elder, act)
        if condition.startswith("yaw"):
            shot = replace(shot, yaw=rng.uniform(25, 45) * rng.choice([-1, 1]))
        for result, reading in readings(film(rng, elder, shot).clip, resting):
            result.outcomes.append((f"elder_mean_recall:{condition}", person, reading.expression == expression))

    for act in acts.CALM_ACTS:
        clip = film(rng, elder, USUAL.draw(rng, elder, act)).clip
        for result, reading in readings(clip, resting):
            figures = [f"elder_calm_negative:{act}"]
            if act in EVERYDAY_ACTS:
                figures += [
                    "elder_calm_negative",
                    *(["elder_calm_negative:of_those_read"] if reading.expression else []),
                ]
            result.outcomes.extend((figure, person, reading.expression in NEGATIVE) for figure in figures)
            result.outcomes.append(("elder_calm_surprise", person, reading.expression == "surprise"))
        for result, reading in readings(clip, None):
            result.outcomes.append(("elder_calm_negative:no_resting_face", person, reading.expression in NEGATIVE))

    changed = {"glasses_on_or_off": elder.with_glasses_on_or_off(rng), "someone_else": studio.person(number + ELDERS)}
    for change, sitter in changed.items():
        for result, reading in readings(film(rng, sitter, USUAL.draw(rng, sitter, "rest")).clip, resting):
            result.outcomes.append((f"elder_calm_negative:{change}", person, reading.expression in NEGATIVE))
    return results


def resting_face(reader: Reader, clips: Iterable[Clip]) -> RestingFace | None:
    samples = []
    for clip in clips:
        with suppress(Unreadable):
            samples.append(reader.resting_sample(clip))
    return RestingFace.merge(samples) if samples else None


def calibration_error(confidences: list[tuple[float, bool]]) -> float:
    """The expected gap between confidence and accuracy, over ten bins."""
    confidence, right = np.array(confidences).T
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return round(float(abs(gaps).sum() / len(right)), 4)
