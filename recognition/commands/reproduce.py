"""`mien-fer reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from recognition.commands import study
from recognition.commands.options import DepthScale, FocalPx, Seed, Sensor, WithAnny
from recognition.errors import InputError


def reproduce(
    data: Annotated[Path | None, typer.Argument(help=f"{study.DATA_HELP} It may mix depth, photos and videos.")] = None,
    face_model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Simulate the faces instead, from this clone of ICT-FaceKit.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to save the report.")] = Path("report.html"),
    people: Annotated[int, typer.Option(min=4, max=1000, help="How many to simulate, and keep apart.")] = 40,
    takes: Annotated[int, typer.Option(min=1, max=100, help="Simulated clips of each expression a person.")] = 1,
    anny: WithAnny = True,
    resting: study.RestingLabel = None,
    folds: study.Folds = 4,
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    seed: Seed = 0,
) -> None:
    """Run both papers' experiments, on your recordings or on simulated faces, and write one HTML report."""
    from recognition.evaluation import experiments, report
    from recognition.evaluation.cross_validation import Protocol
    from recognition.evaluation.material import Material
    from recognition.evaluation.simulated import Cast
    from recognition.files.folders import blaming
    from recognition.simulation.studio import Studio

    out = study.writable(out, b"<!doctype html>")
    if data and not face_model:
        samples, at_rest = study.shown_and_resting(data, resting)
        material = Material.recorded(data, samples, at_rest, study.loader(sensor, focal_px, depth_scale_mm), seed)
    elif face_model and not data:
        material = Material.simulated(Cast(Studio.open(face_model, anny=anny), people, seed, takes))
    else:
        raise InputError("Give either your recordings, or --face-model FOLDER to simulate some.")
    page = report.render(experiments.reproduce(material, Protocol(folds=folds, seed=seed)))
    with blaming(out):
        out.write_text(page, encoding="utf-8")
    typer.echo(f"Wrote {out}.")
