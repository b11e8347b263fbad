"""`mien-fer evaluate`."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.commands import study
from recognition.commands.options import DepthScale, FocalPx, Seed, Sensor
from recognition.errors import InputError
from recognition.evaluation.split import Split
from recognition.files.samples import Sample
from recognition.reading import USUAL_DISTRESS

if TYPE_CHECKING:
    from recognition.classifiers.method import FaceKind
    from recognition.classifiers.model import Model
    from recognition.evaluation.dataset import Dataset


def evaluate(
    data: study.Data,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{study.METHOD_HELP} May be repeated.", show_default="ldpp-dbn"),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_PATH", help="Test this trained model, on people it never saw. May be repeated."),
    ] = None,
    settings: study.Settings = None,
    resting: study.RestingLabel = None,
    distress: study.DistressLabels = None,
    split: study.Splitting = Split.PERSON,
    folds: study.Folds = 4,
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a CSV with a row for each clip.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")] = False,
) -> None:
    """Test trained models on your recordings, or cross-validate methods on them."""
    from recognition.commands.results import HEADER, Result, write_rows
    from recognition.evaluation.answers import Answers
    from recognition.evaluation.cross_validation import Protocol
    from recognition.evaluation.outcome import Outcome
    from recognition.evaluation.sweep import candidates
    from recognition.training.methods import probabilities

    if settings and model and not method:
        raise InputError("--set changes a --method, and a trained --model cannot be changed.")
    names = method or ([] if model else ["ldpp-dbn"])
    methods = {title: variant for name in names for title, variant in candidates(name, settings or []).items()}
    samples, at_rest = study.shown_and_resting(data, resting)
    models = _strangers_to([*samples, *at_rest], model or [])
    for each in (*models, *methods.values()):
        study.check_resting(resting, each.reads)
    labels = {*USUAL_DISTRESS, *study.other_distress(distress, samples)}
    labels.update(name for each in models for name in each.distress_classes)
    known = labels.union(*(each.classes for each in models))
    if models and (unknown := {sample.expression for sample in samples} - known):
        raise InputError(
            f"{models[0].version} knows {', '.join(models[0].classes)}, but some samples show '{min(unknown)}'. "
            "If those are resting faces or distress, give --resting or --distress. If calm, label them neutral."
        )
    if out and study.writable(out, HEADER).resolve() == data.resolve():
        raise InputError(f"The rows would replace {data}. Give another --out.")
    protocol = Protocol(split, folds, seed)

    @cache
    def loaded(reads: "FaceKind") -> tuple["Dataset", dict[Sample, str]]:
        loader = study.loader(sensor, focal_px, depth_scale_mm)
        return loader.against_rest(samples, at_rest) if at_rest else loader.faces(samples, reads), loader.causes

    def results() -> Iterator[Result]:
        for trained in models:
            dataset, causes = loaded(trained.reads)
            answers = Answers(Outcome.of_model(trained, dataset), trained.distress_classes, labels)
            yield Result(trained.version, study.heading(dataset), answers, samples, causes)
        for title, candidate in methods.items():
            dataset, causes = loaded(candidate.reads)
            answers = Answers(probabilities(candidate, dataset, protocol), labels, labels)
            yield Result(title, study.heading(dataset, protocol), answers, samples, causes)

    shown = []
    for result in results():
        result.echo(as_json=as_json)
        shown.append(result)
    if out:
        write_rows(shown, out)


def _strangers_to(samples: list[Sample], names: list[str]) -> list["Model"]:
    """The models, unless one of them learnt from some of these people."""
    from recognition.evaluation.acquaintance import known_people
    from recognition.model_file import ModelFile
    from recognition.models import SHIPPED_MODELS, load_model

    models = {name: load_model(name) for name in names}
    for name in (name for name in models if name not in SHIPPED_MODELS):
        learnt_from = ModelFile.load(Path(name)).manifest.learnt_from
        if learnt_from is None:
            study.warn(f"{name} does not say whom it learnt from. Its figures hold only if these people are new to it.")
        elif known := known_people(samples, learnt_from):
            more = f" and {len(known) - 5} more" if len(known) > 5 else ""
            raise InputError(
                f"{name} learnt from {', '.join(known[:5])}{more}, so a score on them would flatter it. Leave them "
                "out, or cross-validate with --method. If they are other people with the same names, rename them."
            )
    return list(models.values())
