"""The papers' data sets, as near as the simulator can make them: frontal clips of every expression by everyone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from recognition.clip import FRAMES_PER_CLIP
from recognition.evaluation.dataset import Dataset, LabelledClip
from recognition.faces.finder import Finder
from recognition.faces.frontal import mean_face
from recognition.faces.inspection import inspect
from recognition.faces.resting import RestingFace
from recognition.faces.viola_jones import find_colour_faces
from recognition.progress import track
from recognition.simulation.colour_camera import Lighting, film_colour
from recognition.simulation.complexion import Complexion
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

DEPTH_PAPERS_SIX = ("anger", "happy", "sad", "surprise", "disgust", "neutral")
EKMAN = ("anger", "disgust", "fear", "happy", "sad", "surprise")
DISTANCE_MM = 600
STRENGTHS = (0.6, 1.0)
FEW_PEOPLE, MAX_PEOPLE = 4, 10_000
RESTING_CLIPS = 6
"""As many as a home takes for a resting face."""


@dataclass(frozen=True)
class Scene:
    number: int
    person: Person
    expression: str
    shot: Shot
    seed: int

    @property
    def rng(self) -> Generator:
        """A new generator each time, so that a scene is played alike whenever it is filmed."""
        return np.random.default_rng(self.seed)


@dataclass(frozen=True)
class Cast:
    """Each seed has people of its own, and no shipped model was trained on any of them."""

    studio: Studio
    people: int = 40
    seed: int = 0
    takes: int = 1
    """How often each person shows each expression."""

    def __str__(self) -> str:
        models = " and ".join(model.name for model in self.studio.face_models)
        return (
            f"They are simulated people from {models}, most of them old, some with glasses, missing teeth or a droop. "
            f"They face a D415 at {DISTANCE_MM / 1000} m, and show each expression at a strength from {STRENGTHS[0]:g} "
            f"to {STRENGTHS[1]:g}. Nothing here measures accuracy on real people."
        )

    def with_repeated_takes(self) -> Self:
        """A few of the people, who repeat each expression until they have given about as many clips."""
        return replace(self, people=FEW_PEOPLE, takes=max(round(self.people * self.takes / FEW_PEOPLE), 2))

    def scenes(self, expressions: tuple[str, ...], frames: int, task: str) -> Iterator[Scene]:
        rng, first = np.random.default_rng(self.seed), HELD_OUT + self.seed * MAX_PEOPLE
        for number in track(range(first, first + self.people), task):
            person = self.studio.person(number)
            for expression in expressions * self.takes:
                shot = Shot(
                    act="rest" if expression == "neutral" else expression,
                    strength=rng.uniform(*STRENGTHS),
                    sensor=SENSOR_MODELS["d415"],
                    distance_mm=DISTANCE_MM,
                    frames=frames,
                    close_up=True,
                )
                yield Scene(number, person, expression, shot, int(rng.integers(1 << 63)))

    def depth_clips(self) -> tuple[Dataset, Dataset]:
        """Found and aligned from raw frames: as they are, and against a resting face from other clips."""
        finder, at_rest = Finder.load(), defaultdict(list)
        for scene in replace(self, takes=RESTING_CLIPS).scenes(("neutral",), FRAMES_PER_CLIP, "Filming resting faces"):
            clip = film(np.random.default_rng([scene.seed, 1]), scene.person, scene.shot).clip
            if (faces_mm := inspect(finder, clip).faces_mm) is not None:
                at_rest[str(scene.number)].append(RestingFace(mean_face(faces_mm)))
        resting = {person: RestingFace.merge(faces) for person, faces in at_rest.items()}
        alone, against_rest = [], []
        for scene in self.scenes(DEPTH_PAPERS_SIX, FRAMES_PER_CLIP, "Filming in depth"):
            clip, person = film(scene.rng, scene.person, scene.shot).clip, str(scene.number)
            if (faces_mm := inspect(finder, clip).faces_mm) is not None:
                alone.append((faces_mm, scene.expression, person))
            if person in resting and (faces_mm := inspect(finder, clip, resting[person]).faces_mm) is not None:
                against_rest.append((faces_mm, scene.expression, person))
        resting_mm = {person: face.face_mm for person, face in resting.items()}
        return Dataset.of(alone), Dataset.of(against_rest).with_resting(resting_mm)

    def colour_clips(self) -> Dataset:
        """The depth clips' own scenes, on colour video. A clip in which no face is found is left out."""
        scenes = self.scenes(DEPTH_PAPERS_SIX, FRAMES_PER_CLIP, "Filming in colour")
        return Dataset.of(clip for scene in scenes if (clip := _in_colour(scene, Lighting.steady())))

    def photos(self) -> tuple[Dataset, Dataset]:
        """Ekman's six under steady lighting, and the same moments under changed lighting."""
        rng = np.random.default_rng([self.seed, 1])
        pairs = (
            (_in_colour(scene, Lighting.steady()), _in_colour(scene, Lighting.changed(rng)))
            for scene in self.scenes(EKMAN, 1, "Taking photos")
        )
        steady, changed = zip(*((one, other) for one, other in pairs if one and other), strict=True)
        return Dataset.of(steady), Dataset.of(changed)


def _in_colour(scene: Scene, lighting: Lighting) -> LabelledClip | None:
    found = find_colour_faces(film_colour(scene.rng, scene.person, Complexion.of(scene.number), scene.shot, lighting))
    return None if found.problem else (found.faces, scene.expression, str(scene.number))
