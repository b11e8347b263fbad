"""The shipped model's real outputs on simulated elders that it was not trained on, by person, pose and state.

Filming takes half an hour of one core and the `train` extra, so the pool is kept beside this file. It is made again
when the model has changed. Delete it after any other change to how a clip is read, such as how heads are found.
"""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from numpy.random import Generator
from pydantic import BaseModel

from benchmarks.readings.on_elders import USUAL
from harness.data import FACE_MODEL, resting_face
from recognition.pipeline import Reader
from recognition.reading import PAIN, Reading
from recognition.simulation.studio import HELD_OUT, Studio, film, stage
from recognition.training.parallel import simulate

FILE = Path(__file__).with_name("pool.json")
ELDERS, FIRST_ELDER = 100, HELD_OUT + 700_000
TUNED_ON = 50
"""The rule's values were chosen on this many, from the first."""
HEAD_REACH_MM = 170
RESTING_CLIPS = 6

Place = Literal["chair", "bed"]
POSES: dict[Place, int] = {"chair": 3, "bed": 2}
DISTRESS = ("pain", "cry", "fear", "sad", "anger", "disgust")
LOOK_ALIKES = ("squint", "concentrate", "cough", "laugh", "surprise")
_CALM = {"rest": 6, "slack": 1, "sleep": 6, "talk": 3, "yawn": 1, "happy": 1} | dict.fromkeys(LOOK_ALIKES, 1)
_ANYWHERE = _CALM | dict.fromkeys(DISTRESS, 3)
CLIPS: dict[Place, dict[str, int]] = {"chair": _ANYWHERE | {"chew": 4}, "bed": _ANYWHERE}

Answer = tuple[float | None, bool]
"""The model's probability of distress, or None if it judged no face; and whether it named pain."""
Pose = dict[str, list[Answer]]
"""By state, the answer to each clip."""


class Elder(BaseModel):
    traits: list[str]
    poses: dict[Place, list[Pose]]


class Pool(BaseModel):
    version: Literal[2] = 2
    model: str
    elders: list[Elder]


def load() -> Pool:
    reader = Reader.load()
    if FILE.exists() and (pool := Pool.model_validate_json(FILE.read_bytes())).model == reader.model.version:
        return pool
    studio = Studio.open(FACE_MODEL)
    elders = simulate(lambda rng, n: film_elder(rng, studio, FIRST_ELDER + n, reader), ELDERS, 0, "Reading elders")
    pool = Pool(model=reader.model.version, elders=elders)
    FILE.write_text(pool.model_dump_json().replace('{"traits"', '\n{"traits"') + "\n")
    return pool


def film_elder(rng: Generator, studio: Studio, number: int, reader: Reader) -> Elder:
    """As in a room, the resting face comes from one sitting in the chair, in a pose that is not seen again."""
    person = studio.person(number, elder=True)
    shoots = {"chair": replace(USUAL, lying_share=0), "bed": replace(USUAL, lying_share=1)}
    resting = None
    while resting is None:
        sitting = shoots["chair"].draw(rng, person, "rest")
        scene = stage(rng, sitting, HEAD_REACH_MM)
        resting = resting_face(reader, (film(rng, person, sitting, scene).clip for _ in range(RESTING_CLIPS)))

    def hold_a_pose(place: Place) -> Pose:
        shot = shoots[place].draw(rng, person, "rest")
        scene = stage(rng, shot, HEAD_REACH_MM)

        def read(act: str) -> Reading:
            take = film(rng, person, replace(shot, act=act, strength=person.usual_strength(rng)), scene)
            return reader.read(take.clip, resting)

        return {act: [_answer(read(act)) for _ in range(clips)] for act, clips in CLIPS[place].items()}

    poses = {place: [hold_a_pose(place) for _ in range(count)] for place, count in POSES.items()}
    return Elder(traits=sorted(person.traits), poses=poses)


def _answer(reading: Reading) -> Answer:
    return reading.distress, reading.expression == PAIN
