"""Clips as agents send them, with what the default model makes of each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from devices import wire
from harness.data import FACE_MODEL
from healthcare.timeline.judgement import USUAL_THRESHOLD
from recognition import SAMPLES
from recognition.clip import Clip
from recognition.faces.resting import RestingFace
from recognition.files.clips import read_clips, write_clip
from recognition.pipeline import Reader
from recognition.reading import Reason

CACHE = user_cache_path("mien") / "load-footage-1"
PEOPLE = 8
SENSORS = ("d415", "d415-vga", "kinect2", "azure-kinect")
ACTS = ("neutral", "talk", "chew", "sleep", "happy", "surprise", "sad", "anger", "disgust")


@dataclass(frozen=True)
class Take:
    layout: wire.Layout
    packed: bytes
    outcome: str
    """The expression, or else the status. A face that was judged but not named is `uncertain`."""


@dataclass(frozen=True)
class Person:
    resting_clip: Path
    resting_face: bytes
    calm: list[Take]
    distressed: list[Take]


def samples() -> list[Person]:
    """The few that ship with Mien."""
    return _people(path.parent for path in SAMPLES.glob("*/rest"))


def simulated_elders() -> list[Person]:
    """Before four kinds of sensor, seated and lying, from 0.6 to 1.2 m. They are filmed once, and kept."""
    if not CACHE.is_dir():
        draft = CACHE.with_suffix(".draft")
        for name, clip in _film():
            write_clip(clip, draft / name)
        draft.rename(CACHE)
    return _people(CACHE.iterdir())


def _film() -> Iterator[tuple[str, Clip]]:
    from recognition.simulation.sensors import SENSOR_MODELS
    from recognition.simulation.shoots import Shoot
    from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

    studio, finder, rng = Studio.open(FACE_MODEL, anny=False), Reader.load().finder, np.random.default_rng(0)
    for number, sensor in zip(range(PEOPLE), cycle(SENSORS)):
        person = studio.person(HELD_OUT + number, elder=True)
        shoot = Shoot(SENSOR_MODELS[sensor], (600, 1200), strength=(0.6, 1), most_yaw=25, most_pitch=15)
        shots = {act: shoot.draw(rng, person, act.replace("neutral", "rest")) for act in ACTS}
        for name, shot in (shots | {"rest": Shot(sensor=shoot.sensor, distance_mm=750, clutter=0)}).items():
            clip = film(rng, person, shot).clip
            if (survey := finder.survey(clip)).faces:
                yield f"{number}/{name}", survey.crop(clip)


def _people(folders: Iterable[Path]) -> list[Person]:
    reader = Reader.load()
    return [_person(reader, folder) for folder in sorted(folders)]


def _person(reader: Reader, folder: Path) -> Person:
    clips = {path.name: next(read_clips(path)) for path in sorted(folder.iterdir())}
    stored = reader.resting_sample(clips.pop("rest")).to_bytes()
    person = Person(folder / "rest", stored, calm=[], distressed=[])
    for clip in clips.values():
        reading = reader.read(clip, RestingFace.from_bytes(stored))
        was_judged = reading.distress is not None
        outcome = reading.expression or (Reason.UNCERTAIN if was_judged else reading.status)
        is_negative = (reading.distress or 0) >= USUAL_THRESHOLD
        (person.distressed if is_negative else person.calm).append(Take(wire.Layout.of(clip), wire.pack(clip), outcome))
    return person
