"""`mien-fer train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recognition.commands import study
from recognition.commands.options import DepthScale, FocalPx, Seed, Sensor
from recognition.errors import InputError
from recognition.evaluation.split import Split

if TYPE_CHECKING:
    from recognition.classifiers.method_model import Calibrated
    from recognition.evaluation.dataset import Dataset


def train(
    data: study.Data,
    out: Annotated[Path | None, typer.Option(help="Where to save the model.", show_default="METHOD.npz")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=study.METHOD_HELP)] = "ldpp-dbn",
    settings: study.Settings = None,
    resting: study.RestingLabel = None,
    distress: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="A label that means distress, besides pain, sad, fear, anger and disgust."),
    ] = None,
    split: study.Splitting = Split.PERSON,
    folds: study.Folds = 4,
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    seed: Seed = 0,
) -> None:
    """Train a published method on your recordings. Cross-validation measures it and calibrates its probabilities."""
    from recognition.classifiers.method_model import MethodModel
    from recognition.evaluation.cross_validation import Protocol, cross_validate
    from recognition.evaluation.sweep import variants
    from recognition.faces.frontal import mean_face
    from recognition.files.folders import blaming
    from recognition.files.samples import label
    from recognition.training import methods

    candidates, protocol = variants(method, settings or []), Protocol(split, folds, seed)
    reads = next(iter(candidates.values())).reads
    samples, at_rest = study.shown_and_resting(data, resting, reads)
    other_distress = tuple(map(label, distress or []))
    if unknown := set(other_distress) - {sample.expression for sample in samples}:
        raise InputError(f"--distress names '{min(unknown)}', but no sample has that label.")
    out = study.writable(out or Path(f"{method}.npz"))
    loader = study.loader(sensor, focal_px, depth_scale_mm)

    def best_on(dataset: "Dataset") -> "Calibrated":
        typer.echo(study.heading(dataset, protocol))
        outcomes = {}
        for title, candidate in candidates.items():
            [outcomes[title]] = cross_validate(candidate, dataset, protocol)
            typer.echo(f"{title}: {outcomes[title]}")
        best = max(outcomes, key=lambda title: outcomes[title].mean_recall)
        if len(outcomes) > 1:
            typer.echo(f"Chose {best}. The best of several looks a little better than it is.")
        if outcomes[best].interval[0] <= (chance := 1 / len(dataset.classes)):
            _warn(f"that is not clearly above chance, {chance:.0%}, so `read` may err or abstain. Add people.")
        return methods.train(candidates[best], outcomes[best], seed)

    faces = loader.faces(samples, reads)
    if at_rest:
        changes = loader.against_rest(samples, at_rest)
        if differing := sorted(set(faces.classes) ^ set(changes.classes)):
            raise InputError(f"'{differing[0]}' needs samples that can be used both with and without a resting face.")
        model = MethodModel(best_on(faces), best_on(changes), other_distress=other_distress)
    else:
        mean_face_mm = mean_face(faces.faces[:, 0]) if reads == "depth" else None
        model = MethodModel(best_on(faces), mean_face_mm=mean_face_mm, other_distress=other_distress)
    with blaming(out):
        model.to_file().save(out)
    typer.echo(f"Saved {model.version}, trained on {len(faces)} of {len(samples)} samples, as {out}.")
    if reads == "depth" and "neutral" not in model.classes:
        _warn("it has no class 'neutral', so as the workers' model it could read a calm resident as distressed.")
    if reads == "depth" and not model.distress_classes:
        _warn("no class of it is distress, so as the workers' model it would never see distress. Give --distress.")


def _warn(why: str) -> None:
    typer.echo(f"Warning: {why}", err=True)
