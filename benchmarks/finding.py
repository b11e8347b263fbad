"""Whether heads and faces are found, in real frames and in simulated rooms that the finder was not trained on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.random import Generator

from benchmarks import company
from benchmarks.tally import Outcome, Tally
from harness.data import DATA, FACE_MODEL, FRONTAL_POSES, real_faces
from recognition.faces.finder import Finder
from recognition.faces.inspection import inspect
from recognition.faces.turning import ANY_WAY_UP, turned
from recognition.files.clips import read_clips
from recognition.reading import Status
from recognition.simulation.bodies import Posture
from recognition.simulation.people import Person
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film
from recognition.training.parallel import simulate

NOSE_WITHIN_PX, NOSE_WITHIN_MM = 5, 12
PEOPLE, ROOMS = 600, 800
FIRST_RESIDENT = HELD_OUT + 40_000
"""No threshold was set on these people, or on the rooms of this seed."""
ROOMS_SEED = 40


def run(*, tiny: bool) -> dict[str, object]:
    finder, studio, tally = Finder.load(), Studio.open(FACE_MODEL, anny=not tiny), Tally()
    for picture in real_faces()[: 1 if tiny else None]:
        found = inspect(finder, picture.clip).found
        hit = bool(found) and np.linalg.norm(found[0].nose_px - picture.landmarks_px("nose")) <= NOSE_WITHIN_PX
        figures = ["real_nose_found", *(["real_frontal_nose_found"] if picture.pose in FRONTAL_POSES else [])]
        tally.add((figure, picture.person, bool(hit)) for figure in figures)
    people, rooms = (1, 1) if tiny else (PEOPLE, ROOMS)
    alone = simulate(lambda rng, n: list(_simulated(rng, studio, finder, HELD_OUT + n)), people, 0, "Finding")
    visited = simulate(lambda rng, n: _visited(rng, studio, finder, FIRST_RESIDENT + n), rooms, ROOMS_SEED, "Counting")
    tally.add(chain(*alone, *visited))
    shares = tally.shares()
    worst = min(shares[f"visitors_counted:{mounting}"] for mounting in company.MOUNTINGS)
    return {**shares, "visitors_counted": worst, **_real_rooms(finder), "intervals": tally.intervals()}


def _real_rooms(finder: Finder) -> dict[str, object]:
    rooms = [*DATA.glob("rooms/*.png"), *DATA.glob("rooms/*.tiff")]
    pairs = {path.name: next(read_clips(path)) for path in sorted(DATA.glob("kinect2-pgm/*.pgm"))}
    clips = pairs | {path.name: next(read_clips(path, sensor="kinect1")) for path in sorted(rooms)}
    people = {name: [finder.survey(turned(clip, each)).people for each in ANY_WAY_UP] for name, clip in clips.items()}
    statuses = [inspect(finder, turned(clip, each)).status for clip in pairs.values() for each in ANY_WAY_UP]
    return {
        "real_rooms_people": {name: counts[0] for name, counts in people.items()},
        "real_rooms_people_turned": {name: counts[1:] for name, counts in people.items()},
        "real_turned_frames_several_people": statuses.count(Status.SEVERAL_PEOPLE),
    }


def _simulated(rng: Generator, studio: Studio, finder: Finder, number: int) -> Iterator[Outcome]:
    person, name = studio.person(number), str(number)
    shot = _shot(rng, person, number)
    take = film(rng, person, shot)
    survey = finder.survey(take.clip)
    hit = any(np.linalg.norm(face.origin_mm - take.pose.origin_mm) <= NOSE_WITHIN_MM for face in survey.faces)
    yield f"simulated_nose_found:{shot.posture}", name, hit
    yield f"simulated_nose_found:{'500_to_1200' if shot.distance_mm < 1200 else '1200_to_2000'}", name, hit
    yield "simulated_extra_head", name, survey.people > 1

    from_behind = replace(shot, yaw=rng.uniform(120, 240), roll=0, posture=Posture.STANDING)
    clip = film(rng, person, from_behind).clip
    yield "simulated_back_of_head_counted", name, finder.survey(clip).people > 0
    yield "simulated_back_of_head_read", name, inspect(finder, clip).status is Status.READ
    covered = film(rng, person, replace(shot, hand="covering", distance_mm=900)).clip
    yield "simulated_hand_before_face_read", name, inspect(finder, covered).status is Status.READ


def _visited(rng: Generator, studio: Studio, finder: Finder, number: int) -> list[Outcome]:
    shot = _shot(rng, studio.person(number), number)
    return list(company.outcomes(rng, studio, finder, (number, number + ROOMS), shot))


def _shot(rng: Generator, person: Person, number: int) -> Shot:
    shoot = Shoot(SENSOR_MODELS["kinect2" if number % 4 < 2 else "d415-vga"], (500, 2000), None, 40, 25, 0.5)
    return replace(shoot.draw(rng, person, "talk"), frames=1)
