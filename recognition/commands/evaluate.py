"""`mien-fer evaluate`."""

import json
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.commands import study
from recognition.commands.options import DepthScale, FocalPx, Seed, Sensor
from recognition.errors import InputError
from recognition.evaluation.split import Split

if TYPE_CHECKING:
    from recognition.classifiers.method import FaceKind
    from recognition.evaluation.dataset import Dataset
    from recognition.evaluation.outcome import Outcome


def evaluate(
    data: study.Data,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{study.METHOD_HELP} May be repeated.", show_default="ldpp-dbn"),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME_OR_PATH", help="Test this trained model, on people it never saw.")
    ] = None,
    settings: study.Settings = None,
    resting: study.RestingLabel = None,
    split: study.Splitting = Split.PERSON,
    folds: study.Folds = 4,
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    seed: Seed = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")] = False,
) -> None:
    """Cross-validate published methods on your recordings, or test a trained model on them."""
    from recognition.evaluation.cross_validation import Protocol, cross_validate
    from recognition.evaluation.outcome import Outcome
    from recognition.evaluation.sweep import variants
    from recognition.models import load_model

    if settings and model and not method:
        raise InputError("--set changes a --method, and a trained --model cannot be changed.")
    names = method or ([] if model else ["ldpp-dbn"])
    candidates = {title: variant for name in names for title, variant in variants(name, settings or []).items()}
    loader, protocol = study.loader(sensor, focal_px, depth_scale_mm), Protocol(split, folds, seed)
    show = _as_json if as_json else _as_table

    @cache
    def dataset(reads: "FaceKind") -> "Dataset":
        samples, at_rest = study.shown_and_resting(data, resting, reads)
        return loader.against_rest(samples, at_rest) if at_rest else loader.faces(samples, reads)

    if model:
        trained = load_model(model)
        show(trained.version, Outcome.of_model(trained, dataset(trained.reads)), study.heading(dataset(trained.reads)))
    for title, candidate in candidates.items():
        [outcome] = cross_validate(candidate, dataset(candidate.reads), protocol)
        show(title, outcome, study.heading(outcome.dataset, protocol))


def _as_json(title: str, outcome: "Outcome", heading: str) -> None:
    classes = outcome.classes.tolist()
    confusion = {
        name: dict(zip(classes, row.round(4).tolist(), strict=True)) for name, row in outcome.confusion.items()
    }
    figures = {"mean_recall": round(outcome.mean_recall, 4), "interval": [round(end, 4) for end in outcome.interval]}
    about = {"clips": len(outcome.dataset), "measured_on": heading}
    typer.echo(json.dumps({"method": title, **figures, **about, "confusion": confusion}))


def _as_table(title: str, outcome: "Outcome", heading: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table("shown \\ read, %", *(Column(name, justify="right") for name in outcome.classes), box=box.SIMPLE)
    for name, row in outcome.confusion.items():
        table.add_row(name, *(f"{100 * share:.0f}" for share in row))
    typer.echo(f"{title}: {outcome}\n{heading}")
    Console(markup=False, emoji=False).print(table)
