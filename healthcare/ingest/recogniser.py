"""The server's one door to the model. Its imports are slow, so only workers import this module."""

from functools import cache

import cv2
from django.conf import settings

from recognition import SAMPLES
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.faces.resting import RestingFace
from recognition.files.clips import read_clips
from recognition.pipeline import Reader, Unreadable
from recognition.reading import Reading


class Recogniser:
    """A `Reader` that takes and gives resting faces as the bytes that the database holds."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def read(self, clip: Clip, resting: bytes | None) -> Reading:
        return self._reader.read(clip, RestingFace.from_bytes(resting) if resting else None)

    def resting_sample(self, clip: Clip) -> bytes | None:
        """None if the face in the clip cannot be made out."""
        try:
            return self._reader.resting_sample(clip).to_bytes()
        except Unreadable:
            return None

    def merge(self, samples: list[bytes]) -> bytes:
        return RestingFace.merge([RestingFace.from_bytes(sample) for sample in samples]).to_bytes()


@cache
def load() -> Recogniser:
    return Recogniser(load_reader())


def load_reader() -> Reader:
    """Raises `InputError`."""
    reader = Reader.load(settings.RECOGNITION_MODEL)
    if not reader.model.distress_classes:
        classes = ", ".join(reader.model.classes)
        raise InputError(
            f"No class of the model ({classes}) is distress, so it could never alert. Train with --distress."
        )
    return reader


def compile_kernels() -> None:
    """The first reading can take longer than a clip's claim lasts, so it is of a sample. Safe before a fork."""
    cv2.setNumThreads(0)  # Its threads would not survive the fork.
    load_reader().read(next(read_clips(SAMPLES / "chair/rest")))
