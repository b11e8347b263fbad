"""Real resting faces, bent into expressions that their owners never showed."""

import csv

from harness.data import DATA, Picture
from recognition.arrays import Floats
from recognition.clip import Clip
from recognition.evaluation.grafting import LANDMARKS, graft
from recognition.simulation.face_model import ACTIONS, FaceModel, weights

RESTING_POSES, GRAFTED_POSES = (0, 2, 4, 6, 8), (1, 3)
GRIMACE_ROWS = {"alex_rom_3.csv": (808, 3657), "alex_rom_4.csv": (724,)}
"""Model-labelled."""


def grafted(picture: Picture, ict: FaceModel, action_weights: Floats) -> Clip:
    camera = picture.clip.intrinsics
    frame_mm = graft(picture.clip.frames_mm[0], camera, picture.landmarks_px(*LANDMARKS), ict, action_weights)
    return Clip(frame_mm[None], camera)


def recorded_grimaces() -> list[Floats]:
    """The action weights of a real person's grimaces, as a phone tracked them."""
    grimaces = []
    for name, numbers in GRIMACE_ROWS.items():
        rows = list(csv.DictReader((DATA / "face-motion" / name).read_text("utf-8").splitlines()))
        grimaces += [weights(**{action: _amount(rows[number], action) for action in ACTIONS}) for number in numbers]
    return grimaces


def _amount(row: dict[str, str], action: str) -> float:
    """The recording has one column for both sides of some actions."""
    name, _, side = (action[0].upper() + action[1:]).partition("_")
    return float(row.get(name + {"L": "Left", "R": "Right", "": ""}[side]) or row[name])
