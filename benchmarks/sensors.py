"""How much distress each sensor catches at each distance, in single clips of simulated elders.

Every sensor films the same people doing the same things, and takes its own resting face at that distance. A clip that
cannot be read counts as missed. So does every clip of someone whose resting face could not be taken.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.readings.on_elders import EVERYDAY_ACTS, USUAL
from benchmarks.tally import Outcome, Tally
from harness.data import FACE_MODEL, resting_face
from recognition.clip import Clip
from recognition.pipeline import Reader
from recognition.simulation.acts import DISTRESS_ACTS
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Studio, film, stage
from recognition.training.parallel import simulate

FIRST_ELDER, ELDERS = HELD_OUT + 700_000, 32
SENSORS = ("d415", "d455", "d435-hd", "d405", "gemini-335", "femto-bolt")
DISTANCES_MM = (600, 900, 1200)
REACH_MM = 170


def run(*, tiny: bool) -> dict[str, object]:
    studio, reader, tally = Studio.open(FACE_MODEL, anny=False), Reader.load(), Tally()
    cases = [(sensor, distance_mm) for sensor in SENSORS for distance_mm in DISTANCES_MM][: 1 if tiny else None]
    for outcomes in simulate(
        lambda _, number: [each for case in cases for each in _outcomes(studio, reader, number, *case)],
        1 if tiny else ELDERS,
        0,
        "Filming elders",
    ):
        tally.add(outcomes)
    return {**tally.shares(), "intervals": tally.intervals()}


def _outcomes(studio: Studio, reader: Reader, number: int, sensor: str, distance_mm: int) -> Iterator[Outcome]:
    elder = studio.person(FIRST_ELDER + number, elder=True)
    shoot = replace(USUAL, sensor=SENSOR_MODELS[sensor], distance_mm=(distance_mm, distance_mm))

    def clip_of(act: str, take: int) -> Clip:
        rng = np.random.default_rng([number, take])
        shot = shoot.draw(rng, elder, act)
        return film(rng, elder, shot, stage(rng, shot, REACH_MM)).clip

    resting = resting_face(reader, [clip_of("rest", 0)])
    acts = (
        ("distress_recall", DISTRESS_ACTS[2 * number % len(DISTRESS_ACTS)]),
        ("distress_recall", DISTRESS_ACTS[(2 * number + 1) % len(DISTRESS_ACTS)]),
        ("calm_negative", EVERYDAY_ACTS[number % len(EVERYDAY_ACTS)]),
    )
    for take, (figure, act) in enumerate(acts, start=1):
        is_negative = resting is not None and reader.read(clip_of(act, take), resting).is_negative
        yield f"{figure}:{sensor}:{distance_mm}", str(number), is_negative
