"""Whether heads and faces are found, in real frames and in simulated rooms that the finder was not trained on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from benchmarks.tally import Outcome, Tally
from harness.data import DATA, FACE_MODEL, FRONTAL_POSES, real_faces
from recognition.clip import Clip
from recognition.faces.finder import Finder
from recognition.faces.inspection import inspect
from recognition.faces.pose import HEAD_CENTRE_MM, Pose
from recognition.files.clips import read_clips
from recognition.reading import Status
from recognition.simulation import rooms
from recognition.simulation.bodies import Posture
from recognition.simulation.mesh import join
from recognition.simulation.sensors import SENSOR_MODELS, Exposure
from recognition.simulation.shoots import Shoot
from recognition.simulation.studio import HELD_OUT, Shot, Studio, act_out, beneath, facing, film
from recognition.training.parallel import simulate

NOSE_WITHIN_PX, NOSE_WITHIN_MM = 5, 12
PEOPLE = 600


def run(*, tiny: bool) -> dict[str, object]:
    finder, studio, tally = Finder.load(), Studio.open(FACE_MODEL, anny=not tiny), Tally()
    for picture in real_faces()[: 1 if tiny else None]:
        found = inspect(finder, picture.clip).found
        hit = bool(found) and np.linalg.norm(found[0].nose_px - picture.landmarks_px("nose")) <= NOSE_WITHIN_PX
        figures = ["real_nose_found", *(["real_frontal_nose_found"] if picture.pose in FRONTAL_POSES else [])]
        tally.add((figure, picture.person, bool(hit)) for figure in figures)
    count = 1 if tiny else PEOPLE
    for outcomes in simulate(lambda rng, n: list(_simulated(rng, studio, finder, HELD_OUT + n)), count, 0, "Finding"):
        tally.add(outcomes)
    frames = [*DATA.glob("rooms/*.png"), *DATA.glob("rooms/*.tiff"), *DATA.glob("kinect2-pgm/*.pgm")]
    people = {
        path.name: finder.survey(
            next(read_clips(path, sensor="kinect1" if path.parent.name == "rooms" else None))
        ).people
        for path in sorted(frames)
    }
    return {**tally.shares(), "real_rooms_people": people}


def _simulated(rng: Generator, studio: Studio, finder: Finder, number: int) -> Iterator[Outcome]:
    person, name = studio.person(number), str(number)
    shoot = Shoot(SENSOR_MODELS["kinect2" if number % 4 < 2 else "d415-vga"], (500, 2000), None, 40, 25, 0.5)
    shot = replace(shoot.draw(rng, person, "talk"), frames=1)
    take = film(rng, person, shot)
    survey = finder.survey(take.clip)
    hit = any(np.linalg.norm(face.origin_mm - take.pose.origin_mm) <= NOSE_WITHIN_MM for face in survey.faces)
    yield f"simulated_nose_found:{shot.posture}", name, hit
    yield f"simulated_nose_found:{'500_to_1200' if shot.distance_mm < 1200 else '1200_to_2000'}", name, hit
    yield "simulated_extra_head", name, survey.people > 1

    turned = replace(shot, yaw=rng.uniform(120, 240), roll=0, posture=Posture.STANDING)
    clip = film(rng, person, turned).clip
    yield "simulated_back_of_head_counted", name, finder.survey(clip).people > 0
    yield "simulated_back_of_head_read", name, inspect(finder, clip).status is Status.READ
    yield "simulated_visitor_counted", name, finder.survey(_with_visitor(rng, studio, number, shot)).people > 1
    covered = film(rng, person, replace(shot, hand="covering", distance_mm=900)).clip
    yield "simulated_hand_before_face_read", name, inspect(finder, covered).status is Status.READ


def _with_visitor(rng: Generator, studio: Studio, number: int, shot: Shot) -> Clip:
    """The resident in the middle, and someone who stands to one side, nearer or farther, facing any way."""
    camera, shape = shot.sensor.camera, shot.sensor.shape
    resident = facing(np.array([0, 0, rng.uniform(700, 1200)]), shot.yaw, shot.pitch, 0)
    pixel = np.array([camera.cx * (1 + rng.choice([-1, 1]) * rng.uniform(0.6, 0.88)), camera.cy * rng.uniform(0.3, 1)])
    visitor = facing(np.array([0.0, 0, 1000]), rng.uniform(-180, 180), rng.normal(5, 12), 0)
    centre_mm = camera.unproject(pixel, np.array(rng.uniform(900, 3000)))
    visitor = Pose(visitor.rotation, centre_mm - visitor.rotation @ HEAD_CENTRE_MM)
    meshes = [rooms.room(rng, camera, 6, nearest_mm=3200), beneath(rng, visitor, Posture.STANDING)]
    meshes += [beneath(rng, resident, Posture.SEATED, furnished=False)]
    for other, pose in ((number, resident), (number + PEOPLE, visitor)):
        meshes.extend(act_out(rng, studio.person(other), shot, pose).heads)
    return Clip(Exposure(rng, shot.sensor, camera, shape).measure(join(meshes))[None], camera)
