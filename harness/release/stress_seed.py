"""`harness.stress.seed`, by the release's own code. Anyone may import this, but only the release can run it."""

from dataclasses import astuple
from importlib import import_module
from pathlib import Path

from recognition.files.clips import read_clips

_SEED = "benchmarks.stress.paperwork"


def open_home(units: int, webhook: str) -> list[str]:
    return import_module(_SEED).open_home(units, webhook)


def admit(resting_faces: list[bytes]) -> list[tuple[int, str, str]]:
    return [astuple(each) for each in import_module(_SEED).admit(resting_faces)]


def record_distress(until: dict[int, float]) -> None:
    import_module(_SEED).suffer(until)


def analyse() -> None:
    import_module(_SEED).analyse()


def resting_faces(clips: list[Path]) -> list[bytes]:
    from recognition.pipeline import Reader

    reader = Reader.load()
    return [reader.resting_sample(next(read_clips(path))).to_bytes() for path in clips]
