"""What `train`, `evaluate` and `reproduce` share: their options, and reading the user's samples."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.errors import InputError
from recognition.evaluation.acquaintance import copies
from recognition.evaluation.split import Split
from recognition.files.folders import blaming
from recognition.files.samples import Sample, label, list_samples

if TYPE_CHECKING:
    from recognition.classifiers.method import FaceKind
    from recognition.evaluation.cross_validation import Protocol
    from recognition.evaluation.dataset import Dataset
    from recognition.evaluation.recordings import Loader

DATA_HELP = "A folder laid out as person/expression/clip, or a CSV with the columns path, person and expression."
METHOD_HELP = (
    "network fine-tunes the model that homes use. ldpp-dbn is the depth paper's method, and lab-gabor the colour "
    "paper's. `mien-fer methods` lists them all."
)

Data = Annotated[Path, typer.Argument(help=DATA_HELP)]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE,...", help="A parameter and values to try, such as ldpp__grid=6,8."),
]
RestingLabel = Annotated[
    str | None,
    typer.Option("--resting", metavar="LABEL", help="Depth samples so labelled are resting faces, and not a class."),
]
DistressLabels = Annotated[
    list[str] | None,
    typer.Option(
        "--distress", metavar="LABEL", help="A label that means distress, besides pain, sad, fear, anger and disgust."
    ),
]
Splitting = Annotated[Split, typer.Option(help="Keep people apart, or deal clips to folds at random.")]
Folds = Annotated[int, typer.Option(min=2)]


def loader(sensor: str | None, focal_px: float | None, depth_scale_mm: float | None) -> "Loader":
    from recognition.evaluation.recordings import Loader
    from recognition.files.clips import read_clips

    read = partial(read_clips, sensor=sensor, focal_px=focal_px, depth_scale_mm=depth_scale_mm)
    return Loader(read, on_unusable=lambda why: typer.echo(f"Unusable: {why}", err=True))


def check_resting(resting_label: str | None, reads: "FaceKind") -> None:
    if resting_label and reads != "depth":
        raise InputError("--resting is for depth. Photos and videos are read without a resting face.")


def shown_and_resting(data: Path, resting_label: str | None) -> tuple[list[Sample], list[Sample]]:
    samples, resting = list_samples(data), label(resting_label or "")
    at_rest = [sample for sample in samples if sample.expression == resting]
    if resting and not at_rest:
        raise InputError(f"No sample in {data} is labelled '{resting}', which --resting asks for.")
    if repeated := list(copies(samples)):
        first, copy = repeated[0]
        more = f", and {len(repeated) - 1} more are copies" * (len(repeated) > 1)
        warn(f"{copy.path} is a copy of {first.path}{more}. Copies flatter a score, so keep one of each.")
    return [sample for sample in samples if sample.expression != resting], at_rest


def other_distress(labels: list[str] | None, samples: list[Sample]) -> tuple[str, ...]:
    named = tuple(map(label, labels or []))
    if unknown := set(named) - {sample.expression for sample in samples}:
        raise InputError(f"--distress names '{min(unknown)}', but no sample has that label.")
    return named


def warn(why: str) -> None:
    typer.echo(f"Warning: {why}", err=True)


def heading(dataset: "Dataset", protocol: "Protocol | None" = None) -> str:
    against = "" if dataset.resting_mm is None else ", against their resting faces"
    folds = f" {protocol.folds} folds by {protocol.split}: {protocol.split.meaning}." if protocol else ""
    return f"{dataset}{against}.{folds}"


def writable(out: Path, begins: bytes = b"") -> Path:
    """Find out before the work, and not minutes after, that its result cannot be saved.

    A file is replaced only if it `begins` as the result will, so that a slip cannot cost a manifest or a model.
    """
    with blaming(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        if out.is_dir():
            raise InputError("it is a folder. Give --out a file's name.")
        if not os.access(out.parent, os.W_OK):
            raise InputError("its folder cannot be written to. Give another --out.")
        if out.is_file():
            with out.open("rb") as file:
                start = file.read(1024).lstrip()
            if start and not start.startswith(begins):
                raise InputError("it holds something else, which would be lost. Give another --out.")
    return out
