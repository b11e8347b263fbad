"""Single real frames of six young adults: calm as they were taken, and bent into distress."""

from collections.abc import Iterator

from benchmarks.tally import Outcome
from harness.data import FRONTAL_POSES, Picture, real_faces, resting_face
from harness.grafts import GRAFTED_POSES, RESTING_POSES, grafted, recorded_grimaces
from recognition.arrays import Floats
from recognition.faces.resting import RestingFace
from recognition.pipeline import Reader
from recognition.reading import PAIN, Eyes, Status
from recognition.simulation import acts
from recognition.simulation.face_model import FaceModel
from recognition.simulation.recipes import RECIPES

GRAFTS = {
    "pain": "grafted_pain", "cry": "grafted_crying", "fear": "grafted_fear", "dread": "grafted_fear",
    "sad": "grafted_negative", "anger": "grafted_negative", "disgust": "grafted_negative",
}  # fmt: skip
CONTROLS = ("happy", "laugh")
"""If the bending itself looked like distress, the other grafts would mean nothing."""


def read(reader: Reader, ict: FaceModel, *, tiny: bool = False) -> Iterator[Outcome]:
    pictures = real_faces()
    forms = [(act, act, acts.typical(act, form)) for act in GRAFTS for form in range(len(RECIPES[act]))]
    forms += [("pain", "recorded", grimace) for grimace in recorded_grimaces()]
    for person in sorted({picture.person for picture in pictures})[: 1 if tiny else None]:
        own = [picture for picture in pictures if picture.person == person]
        at_rest = [picture for picture in own if picture.shown == "rest" and picture.pose in RESTING_POSES]
        resting = resting_face(reader, (picture.clip for picture in at_rest))
        for picture in own:
            if picture.pose in FRONTAL_POSES and picture.shown in ("rest", "eyes-closed"):
                yield from _eyes(reader, picture, at_rest)
            if picture.shown in ("rest", "eyes-closed", "smile") and picture not in at_rest:
                yield from _calm(reader, picture, resting)
            if picture.shown == "rest" and picture.pose in GRAFTED_POSES:
                yield from _bent(reader, picture, resting, ict, forms[-1:] if tiny else forms)


def _eyes(reader: Reader, picture: Picture, at_rest: list[Picture]) -> Iterator[Outcome]:
    """A picture is never read against a resting face that it is part of."""
    eyes = reader.read(picture.clip, resting_face(reader, (each.clip for each in at_rest if each is not picture))).eyes
    yield "real_eyes_answered", picture.person, eyes is not None
    if eyes:
        yield "real_eyes_right", picture.person, (eyes is Eyes.CLOSED) == (picture.shown == "eyes-closed")


def _calm(reader: Reader, picture: Picture, resting: RestingFace | None) -> Iterator[Outcome]:
    reading, alone, person = reader.read(picture.clip, resting), reader.read(picture.clip), picture.person
    if picture.pose in FRONTAL_POSES:
        yield "real_frontal_read", person, reading.status is Status.READ
        if picture.shown == "smile":
            yield "real_smile_happy:abstaining_is_a_miss", person, reading.expression == "happy"
    if reading.distress is not None:
        yield "real_calm_over_half", person, reading.distress > 0.5
    if alone.status is Status.READ:
        yield "real_calm_negative:no_resting_face", person, alone.is_negative
    if reading.status is Status.READ:
        yield "real_calm_negative", person, reading.is_negative
    if reading.status is Status.READ and picture.shown == "smile":
        yield "real_smile_happy:every_pose", person, reading.expression == "happy"
        if picture.pose in FRONTAL_POSES:
            yield "real_smile_happy", person, reading.expression == "happy"


def _bent(
    reader: Reader, picture: Picture, resting: RestingFace | None, ict: FaceModel, forms: list[tuple[str, str, Floats]]
) -> Iterator[Outcome]:
    person = picture.person
    for act, source, action_weights in forms:
        reading = reader.read(grafted(picture, ict, action_weights), resting)
        yield from ((figure, person, reading.is_negative) for figure in (GRAFTS[act], f"{GRAFTS[act]}:{source}"))
        yield "distress_read_as_happy", person, reading.expression == "happy"
        if reading.is_negative:
            yield (
                f"grafted_named_pain:{'pain' if act == PAIN else 'other_distress'}",
                person,
                reading.expression == PAIN,
            )
    for act in CONTROLS:
        control = reader.read(grafted(picture, ict, acts.typical(act)), resting)
        yield "grafted_negative:smiles_as_a_control", person, control.is_negative
