"""`mien-fer read`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.clip import Clip
from recognition.commands.options import DepthScale, FocalPx, Sensor
from recognition.errors import InputError
from recognition.reading import Reading, Reason, Status

if TYPE_CHECKING:
    from recognition.classifiers.model import Model
    from recognition.faces.resting import RestingFace
    from recognition.pipeline import Reader

CAMERA_OPTIONS = "--sensor, --focal-px and --depth-scale-mm"


def read(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="Each a frame, a folder of frames or a recording; for a colour model, a photo or video.",
        ),
    ],
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    resting: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="The same person at rest. May be repeated.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME_OR_PATH", help="network (the default), ldpp-dbn, or a model file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each clip.")] = False,
) -> None:
    """Say what expression each clip shows, or why it shows none. Frames are cut into clips of ten."""
    from recognition.files.clips import read_clips
    from recognition.models import load_model

    trained = load_model(model)
    clips_in = partial(read_clips, sensor=sensor, focal_px=focal_px, depth_scale_mm=depth_scale_mm)
    readings = _in_depth(trained, resting, clips_in) if trained.reads == "depth" else _in_colour(trained, resting)
    show = _as_json if as_json else _in_words
    failed = False
    for source in paths:
        try:
            for reading in readings(_path(source)):
                typer.echo(show(source, reading))
        except InputError as error:
            failed = True
            reading = Reading(status=Status.ERROR, reason=str(error), model=trained.version)
            typer.echo(show(source, reading), err=not as_json)
    raise typer.Exit(int(failed))


def _in_depth(
    model: "Model", resting: list[str] | None, clips_in: Callable[[Path], Iterator[Clip]]
) -> Callable[[Path], Iterator[Reading]]:
    from recognition.faces.candidates import is_out_of_range
    from recognition.faces.finder import Finder
    from recognition.pipeline import Reader

    reader = Reader(Finder.load(), model)
    resting_face = _resting_face(reader, resting, clips_in) if resting else None

    def readings(path: Path) -> Iterator[Reading]:
        for clip in clips_in(path):
            reading = reader.read(clip, resting_face)
            if reading.reason == Reason.NO_HUMAN_SIZE:
                typer.echo(f"{path}: the head is of no human size. Check {CAMERA_OPTIONS}.", err=True)
            elif not reading.faces and is_out_of_range(clip.frames_mm[0]):
                typer.echo(f"{path}: most of it is out of range. If it is not in mm, give --depth-scale-mm.", err=True)
            yield reading

    return readings


def _in_colour(model: "Model", resting: list[str] | None) -> Callable[[Path], Iterator[Reading]]:
    from recognition.colour_pipeline import ColourReader
    from recognition.files.colour import read_colour_clips

    if resting:
        typer.echo("--resting is ignored: photos and videos are read without a resting face.", err=True)
    return lambda path: map(ColourReader(model).read, read_colour_clips(path))


def _resting_face(
    reader: "Reader", sources: list[str], clips_in: Callable[[Path], Iterator[Clip]]
) -> "RestingFace | None":
    from recognition.faces.resting import RestingFace
    from recognition.pipeline import Unreadable

    samples = []
    for source in sources:
        try:
            for clip in clips_in(_path(source)):
                try:
                    samples.append(reader.resting_sample(clip))
                except Unreadable as why:
                    typer.echo(f"Skipped a resting clip: {source}: {why}.", err=True)
        except InputError as error:
            typer.echo(f"Skipped a resting clip: {error}", err=True)
    if not samples:
        typer.echo("No resting clip could be read, so these readings are provisional.", err=True)
        return None
    return RestingFace.merge(samples)


def _path(source: str) -> Path:
    if not source:
        raise InputError("A PATH is empty. For the current folder, give a full stop.")
    return Path(source)


def _as_json(source: str, reading: Reading) -> str:
    return json.dumps({"source": source, **asdict(reading)})


def _in_words(source: str, reading: Reading) -> str:
    source = typer.format_filename(source)
    if reading.status is Status.ERROR:
        return f"Error: {reading.reason}"
    if reading.expression is None:
        doubt = "" if reading.distress is None else f", {reading.distress:.0%} distress"
        why = f" ({reading.reason}{doubt})" if reading.reason else ""
        return f"{source}: {reading.status.replace('_', ' ')}{why}"
    in_colour = reading.faces[0].distance_mm is None
    caveat = "" if reading.calibrated or in_colour else ", provisional: no resting face"
    return f"{source}: {reading.expression} ({reading.probabilities[reading.expression]:.0%}{caveat})"
