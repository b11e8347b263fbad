"""Ten-frame clips of simulated elders whom no model learnt from, each expression at the elder's own strength."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from benchmarks.tally import Outcome
from harness.data import resting_face
from recognition.models import DEFAULT_MODEL
from recognition.pipeline import Reader
from recognition.reading import PAIN, Eyes, Reading, Status
from recognition.simulation import acts
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

FIRST_ELDER, STRANGERS = HELD_OUT + 500_000, 100
RESTING_CLIPS = 3
USUAL = Shoot(SENSOR_MODELS["d415-vga"], (600, 1200), strength=None, most_yaw=25, most_pitch=15)
EVERYDAY_ACTS = ("rest", "talk", "chew", "sleep", "laugh", "squint", "concentrate", "cough", "mouthing")
"""These make up `elder_calm_negative`."""
OTHER_CALM_ACTS = ("yawn", "happy", "grin", "surprise")
EYES = {"rest": Eyes.OPEN, "sleep": Eyes.CLOSED}

Counted = Iterator[tuple[str, bool]]


@dataclass(frozen=True)
class Results:
    outcomes: list[Outcome] = field(default_factory=list)
    forecasts: list[tuple[float, bool]] = field(default_factory=list)
    """The probability of distress, and whether there was any."""


@dataclass(frozen=True)
class Case:
    sitter: Person
    shot: Shot
    condition: str = ""
    """What makes it harder than usual. It then counts towards a figure of its own, and no other."""


def read(
    rng: Generator, studio: Studio, index: int, readers: dict[str, Reader], trials: dict[str, Reader], *, tiny: bool
) -> dict[str, Results]:
    """`trials` holds, for some kinds of distress, a reader that was trained without that kind."""
    elder, person = studio.person(FIRST_ELDER + index, elder=True), str(index)
    at_rest = (film(rng, elder, USUAL.draw(rng, elder, "rest")).clip for _ in range(RESTING_CLIPS))
    resting = resting_face(readers[DEFAULT_MODEL], at_rest)
    results = {name: Results() for name in readers}
    cases = list(_cases(rng, elder, stranger=studio.person(FIRST_ELDER + index + STRANGERS)))
    for case in cases[:: 10 if tiny else 1]:
        clip, is_distress = film(rng, case.sitter, case.shot).clip, case.shot.act in acts.DISTRESS_ACTS
        for name, reader in readers.items():
            reading, figure = (
                reader.read(clip, resting),
                "elder_distress_recall" if is_distress else "elder_calm_negative",
            )
            if case.condition:
                counted = [(f"{figure}:{case.condition}", reading.is_negative)]
            else:
                counted = [*(_distress if is_distress else _calm)(case, reading)]
                counted.append((f"{figure}:no_resting_face", reader.read(clip).is_negative))
                if name == DEFAULT_MODEL:
                    counted += (
                        each for kind in trials for each in _unseen(case, kind, trials[kind].read(clip, resting))
                    )
                if reading.distress is not None:
                    results[name].forecasts.append((reading.distress, is_distress))
            results[name].outcomes.extend((figure, person, hit) for figure, hit in counted)
    return results


def calibration_error(results: list[Results]) -> float:
    """The expected gap between the probability of distress and how often there was any, over ten bins."""
    forecast, happened = np.array([pair for each in results for pair in each.forecasts]).T
    gaps = np.bincount(np.minimum(forecast * 10, 9).astype(int), forecast - happened)
    return round(float(abs(gaps).sum() / len(happened)), 4)


def _cases(rng: Generator, elder: Person, stranger: Person) -> Iterator[Case]:
    def any_distress(shoot: Shoot = USUAL) -> Shot:
        return shoot.draw(rng, elder, str(rng.choice(acts.DISTRESS_ACTS)))

    for act in (*acts.DISTRESS_ACTS, *EVERYDAY_ACTS, *OTHER_CALM_ACTS):
        yield Case(elder, USUAL.draw(rng, elder, act))
    yield Case(elder, replace(any_distress(), blend=str(rng.choice(acts.DISTRESS_ACTS))))
    yield Case(elder, replace(any_distress(), one_sided=True))
    yield Case(elder, any_distress(replace(USUAL, distance_mm=(1200, 2000))), "distance_1200_to_2000")
    yield Case(elder, replace(any_distress(), yaw=rng.uniform(25, 45) * rng.choice([-1, 1])), "yaw_25_to_45")
    for change, sitter in {"glasses_on_or_off": elder.with_glasses_on_or_off(rng), "someone_else": stranger}.items():
        yield Case(sitter, USUAL.draw(rng, sitter, "rest"), change)


def _distress(case: Case, reading: Reading) -> Counted:
    elder, shot = case.sitter, case.shot
    groups = [
        "blend" if shot.blend else "one_sided" if shot.one_sided else shot.act,
        shot.posture,
        f"strength_{'under_0.6' if shot.strength < 0.6 else 'from_0.6'}",
        f"distance_{'600_to_900' if shot.distance_mm < 900 else '900_to_1200'}",
        f"age_{'70_to_84' if elder.age_years < 85 else '85_to_99'}",
        elder.model.name,
        *([elder.sex] if elder.sex else []),
        *elder.traits,
    ]
    yield "elder_distress_recall", reading.is_negative
    yield from ((f"elder_distress_recall:{group}", reading.is_negative) for group in groups)
    yield "elder_distress_read_as_calm", _is_calm(reading)
    if reading.is_negative and not shot.blend:
        yield f"elder_named_pain:{'pain' if shot.act == PAIN else 'other_distress'}", reading.expression == PAIN
        yield f"elder_kind_right:{acts.expression_of(shot.act)}", reading.expression == acts.expression_of(shot.act)


def _calm(case: Case, reading: Reading) -> Counted:
    act = case.shot.act
    yield f"elder_calm_negative:{act}", reading.is_negative
    if act in EVERYDAY_ACTS:
        yield "elder_calm_negative", reading.is_negative
        yield "elder_calm_read", _is_calm(reading)
    if acts.expression_of(act) == "happy":
        yield "elder_happy_recall", reading.expression == "happy"
    if act in EYES:
        yield "elder_eyes_answered", reading.eyes is not None
        if reading.eyes:
            yield "elder_eyes_right", reading.eyes is EYES[act]


def _unseen(case: Case, kind: str, reading: Reading) -> Counted:
    if acts.expression_of(case.shot.act) == kind and not case.shot.blend:
        yield from ((figure, _is_calm(reading)) for figure in ("unseen_kind_calm", f"unseen_kind_calm:{kind}"))
    if case.shot.act in EVERYDAY_ACTS:  # A model that called nothing calm would do well above.
        yield "unseen_kind_calm:calm_acts_as_a_control", _is_calm(reading)


def _is_calm(reading: Reading) -> bool:
    return reading.status is Status.READ and not reading.is_negative
