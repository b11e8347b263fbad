"""Colour frames in, a reading out: for the command line and the library. Rooms are read by depth alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from recognition.arrays import Rgb
from recognition.classifiers.model import Model
from recognition.classifiers.verdict import verdict
from recognition.errors import InputError
from recognition.faces.viola_jones import find_colour_faces
from recognition.reading import FoundFace, Reading

NOSE_BELOW_CENTRE = 0.08
"""As a share of the face's box. Viola-Jones finds no landmarks, so this is only where a nose usually is."""


@dataclass(frozen=True)
class ColourReader:
    model: Model

    def __post_init__(self) -> None:
        if self.model.reads != "colour":
            raise InputError(f"The model {self.model.version} reads {self.model.reads}, not photos or videos.")

    def read(self, frames: Sequence[Rgb]) -> Reading:
        found, model = find_colour_faces(frames), self.model
        faces = tuple(
            FoundFace((round(column, 1), round(row + NOSE_BELOW_CENTRE * side, 1)), distance_mm=None)
            for column, row, side in found.boxes.tolist()
        )
        if found.problem:
            return Reading(status=found.problem, faces=faces, model=model.version)
        return verdict(model, model.predict(found.faces.astype("float32"), None), faces)
