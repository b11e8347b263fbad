"""A depth clip in, a reading out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from recognition.classifiers.model import Model
from recognition.classifiers.verdict import verdict
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.faces.finder import Finder
from recognition.faces.frontal import mean_face
from recognition.faces.inspection import Inspection, inspect
from recognition.faces.resting import RestingFace
from recognition.models import load_model
from recognition.reading import Reading


class Unreadable(Exception):
    """A clip shows no face that could be used. `reading` says why."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.reason or reading.status.replace("_", " "))
        self.reading = reading


@dataclass(frozen=True)
class Reader:
    finder: Finder
    model: Model

    def __post_init__(self) -> None:
        if self.model.reads != "depth":
            raise InputError(f"The model {self.model.version} reads {self.model.reads} pictures, not depth.")

    @classmethod
    def load(cls, name_or_path: str | Path | None = None) -> Self:
        return cls(Finder.load(), load_model(name_or_path))

    def read(self, clip: Clip, resting: RestingFace | None = None) -> Reading:
        seen = inspect(self.finder, clip, resting, self.model.moments)
        if seen.faces_mm is None:
            return self._abstention(seen, calibrated=resting is not None)
        prediction = self.model.predict(seen.faces_mm, resting.face_mm if resting else None)
        return verdict(self.model, prediction, seen.found, calibrated=resting is not None)

    def resting_sample(self, clip: Clip) -> RestingFace:
        """The face in a clip of someone at rest, for `RestingFace.merge`. Raises `Unreadable`."""
        seen = inspect(self.finder, clip)
        if seen.faces_mm is None:
            raise Unreadable(self._abstention(seen, calibrated=False))
        return RestingFace(mean_face(seen.faces_mm))

    def _abstention(self, seen: Inspection, *, calibrated: bool) -> Reading:
        return Reading(
            status=seen.status, reason=seen.reason, faces=seen.found, calibrated=calibrated, model=self.model.version
        )
