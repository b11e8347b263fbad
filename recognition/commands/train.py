"""`mien-fer train`."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.commands import study
from recognition.commands.options import DepthScale, FocalPx, Seed, Sensor
from recognition.errors import InputError
from recognition.evaluation.split import Split
from recognition.files.folders import blaming

if TYPE_CHECKING:
    from recognition.classifiers.method import Method
    from recognition.classifiers.method_model import Calibrated
    from recognition.evaluation.cross_validation import Protocol
    from recognition.evaluation.dataset import Dataset
    from recognition.model_file import ModelFile


def train(
    data: study.Data,
    out: Annotated[Path | None, typer.Option(help="Where to save the model.", show_default="METHOD.npz")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=study.METHOD_HELP)] = "ldpp-dbn",
    settings: study.Settings = None,
    resting: study.RestingLabel = None,
    distress: study.DistressLabels = None,
    split: study.Splitting = Split.PERSON,
    folds: study.Folds = 4,
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    seed: Seed = 0,
) -> None:
    """Train a model on your recordings. Cross-validation measures it and calibrates its probabilities."""
    from recognition.commands.train_network import fine_tune
    from recognition.evaluation import acquaintance, sweep
    from recognition.evaluation.cross_validation import Protocol

    reads = next(iter(sweep.candidates(method, settings or []).values())).reads
    study.check_resting(resting, reads)
    samples, at_rest = study.shown_and_resting(data, resting)
    other_distress = study.other_distress(distress, samples)
    out = study.writable(out or Path(f"{method}.npz"))
    _model_in(out)  # Refuses any other file now, and not after the training.
    loader, protocol = study.loader(sensor, focal_px, depth_scale_mm), Protocol(split, folds, seed)

    faces = loader.against_rest(samples, at_rest) if at_rest and method == "network" else loader.faces(samples, reads)
    learnt_from = acquaintance.digests(sample for sample in (*samples, *at_rest) if sample not in loader.causes)
    if method == "network":
        file = fine_tune(sweep.tunings(settings or []), faces, protocol, other_distress)
    else:
        changes = loader.against_rest(samples, at_rest) if at_rest else None
        file = _published(sweep.variants(method, settings or []), faces, changes, protocol, other_distress)
    file = replace(file, manifest=file.manifest.model_copy(update={"learnt_from": learnt_from}))
    _save(file, out)
    typer.echo(f"Saved {file.version}, trained on {len(faces)} of {len(samples)} samples, as {out}.")
    if reads == "depth" and "neutral" not in file.manifest.classes:
        study.warn("it has no class 'neutral', so as the workers' model it could read a calm resident as distressed.")
    if reads == "depth" and not file.manifest.distress_classes:
        study.warn("no class of it is distress, so as the workers' model it would never see distress. Give --distress.")


def _model_in(out: Path) -> "ModelFile | None":
    from recognition.model_file import ModelFile

    try:
        return ModelFile.load(out) if out.is_file() and out.stat().st_size else None
    except InputError as error:
        raise InputError(f"{error} It would be lost, so give another --out.") from error


def _save(file: "ModelFile", out: Path) -> None:
    """The model that was there may be the one that a home serves, and the better one."""
    earlier = _model_in(out)
    with blaming(out):
        if earlier and earlier.version != file.version:
            kept = shutil.copy2(out, out.with_stem(f"{out.stem}-{earlier.version.rpartition('-')[2]}"))
            typer.echo(f"{out} held {earlier.version}, which is kept as {kept}.")
        file.save(out)


def _published(
    candidates: Mapping[str, "Method"],
    faces: "Dataset",
    changes: "Dataset | None",
    protocol: "Protocol",
    other_distress: tuple[str, ...],
) -> "ModelFile":
    from recognition.classifiers.method_model import MethodModel
    from recognition.faces.frontal import mean_face

    if changes and (differing := sorted(set(faces.classes) ^ set(changes.classes))):
        raise InputError(f"'{differing[0]}' needs samples that can be used both with and without a resting face.")
    alone = _best(candidates, faces, protocol)
    if changes:
        return MethodModel(alone, _best(candidates, changes, protocol), other_distress=other_distress).to_file()
    mean_face_mm = mean_face(faces.faces[:, 0]) if alone.method.reads == "depth" else None
    return MethodModel(alone, mean_face_mm=mean_face_mm, other_distress=other_distress).to_file()


def _best(candidates: Mapping[str, "Method"], dataset: "Dataset", protocol: "Protocol") -> "Calibrated":
    from recognition.evaluation.cross_validation import cross_validate
    from recognition.training import methods

    typer.echo(study.heading(dataset, protocol))
    outcomes = {}
    for title, candidate in candidates.items():
        [outcomes[title]] = cross_validate(candidate, dataset, protocol)
        typer.echo(f"{title}: {outcomes[title]}")
    best = max(outcomes, key=lambda title: outcomes[title].mean_recall)
    if len(outcomes) > 1:
        typer.echo(f"Chose {best}. The best of several looks a little better than it is.")
    if outcomes[best].interval[0] <= (chance := 1 / len(dataset.classes)):
        study.warn(f"that is not clearly above chance, {chance:.0%}, so `read` may err or abstain. Add people.")
    return methods.train(candidates[best], outcomes[best], protocol.seed)
