"""The public data that benchmarks measure on. No model is trained on the real people in it."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognition.arrays import Floats
from recognition.clip import Clip
from recognition.faces.resting import RestingFace
from recognition.files.clips import read_clips
from recognition.pipeline import Reader, Unreadable

DATA = Path(__file__).parents[2] / "shared" / "data"
FACE_MODEL = DATA / "ict-facekit"
FRONTAL_POSES = (3, 4)


@dataclass(frozen=True, eq=False)
class Picture:
    person: str
    pose: int
    shown: str
    clip: Clip
    labels: dict[str, str]

    def landmarks_px(self, *names: str) -> Floats:
        return np.array([[float(self.labels[f"{name}_{axis}"]) for axis in "xy"] for name in names])


def real_faces() -> list[Picture]:
    folder = DATA / "real-faces"
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    clips = (next(read_clips(folder / row["file"], sensor="kinect2")) for row in rows)
    return [Picture(r["person"], int(r["pose"]), r["shown"], clip, r) for r, clip in zip(rows, clips, strict=True)]


def resting_face(reader: Reader, clips: Iterable[Clip]) -> RestingFace | None:
    samples = []
    for clip in clips:
        with suppress(Unreadable):
            samples.append(reader.resting_sample(clip))
    return RestingFace.merge(samples) if samples else None
