"""`mien-fer train --method network`: fine-tuning, and the shipped and the new model side by side."""

from collections.abc import Mapping

import typer

from recognition.classifiers.model import Model
from recognition.classifiers.network import NetworkModel
from recognition.commands import study
from recognition.commands.tables import echo_table, percent
from recognition.errors import InputError
from recognition.evaluation.answers import CALM, DISTRESS, DOUBT, Answers
from recognition.evaluation.cross_validation import Protocol
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.outcome import Outcome
from recognition.evaluation.split import Split
from recognition.model_file import ModelFile
from recognition.models import load_model
from recognition.reading import EXPRESSIONS, USUAL_DISTRESS
from recognition.training.fine_tuning import FineTuning
from recognition.training.rehearsal import Rehearsal

MOST_DISTRESS_LOST, MOST_FALSE_DISTRESS_GAINED = 0.08, 0.04
"""On the rehearsal's check faces. Smaller changes come and go with the seed."""

Pair = tuple[Answers, Answers]
"""The shipped model's, and the new one's."""


def fine_tune(
    candidates: Mapping[str, FineTuning], dataset: Dataset, protocol: Protocol, other_distress: tuple[str, ...]
) -> ModelFile:
    distress = (*USUAL_DISTRESS, *other_distress)
    if set(dataset.classes) <= set(distress):
        raise InputError(
            "Every usable sample shows distress, so a model that called everyone distressed would seem the best. "
            "Add calm clips labelled neutral, apart from those for --resting."
        )
    for name in sorted(set(dataset.classes) - {*EXPRESSIONS, *distress}):
        study.warn(
            f"'{name}' becomes a new calm class. If it is distress or the resting face, give --distress or --resting."
        )
    if dataset.resting_mm is None:
        study.warn(
            "a home reads each face against a resting face, and these have none. Record some, and give --resting."
        )
    typer.echo(study.heading(dataset, protocol))

    tested = {title: tuning.cross_validate(dataset, protocol) for title, tuning in candidates.items()}
    answers = {title: Answers(each.outcome, distress, distress) for title, each in tested.items()}
    best = min(answers, key=lambda title: answers[title].errors)
    if len(candidates) > 1:
        echo_table(["Setting", "errors, %"], ([title, percent(each.errors)] for title, each in answers.items()))
        typer.echo(f"Chose {best}. The best of several looks a little better than it is.")
    file = candidates[best].train(tested[best], protocol.seed, other_distress)

    shipped, check = load_model(), Rehearsal.load().check
    own = _answers(shipped, dataset, distress), answers[best]
    kept = _answers(shipped, check, distress), _answers(NetworkModel(file), check, distress)
    _side_by_side("Your recordings, %", own)
    _side_by_side(f"{len(check)} simulated faces of every kind, %", kept)
    typer.echo(conclusion(own, kept, protocol.split))
    return file


def conclusion(own: Pair, kept: Pair, split: Split) -> str:
    shipped, new = own
    errors = f"{new.errors:.1%} errors against {shipped.errors:.1%}"
    if split is Split.CLIP:
        errors += ", on people that it learnt from, which says little about anyone else"
    if not new.is_better_than(shipped):
        luck = ", which could be luck" if new.errors < shipped.errors else ""
        return f"The new model is no better than the shipped one: {errors}{luck}. Keep the shipped model."
    lost, gained = -_change(kept, DISTRESS, DISTRESS), _change(kept, CALM, DISTRESS)
    if lost > MOST_DISTRESS_LOST or gained > MOST_FALSE_DISTRESS_GAINED:
        return (
            f"The new model is better on your recordings ({errors}), but worse on other faces. Keep the shipped model, "
            "or check your labels and train again with --set rehearsal=4."
        )
    return f"The new model is better than the shipped one: {errors}."


def _answers(model: Model, dataset: Dataset, distress: tuple[str, ...]) -> Answers:
    return Answers(Outcome.of_model(model, dataset), model.distress_classes, distress)


def _change(pair: Pair, shown: str, read: str) -> float:
    shipped, new = (each.share(shown, read) or 0 for each in pair)
    return new - shipped


def _side_by_side(title: str, pair: Pair) -> None:
    shares = {
        "Distress read as distress": (DISTRESS, DISTRESS),
        "Distress left in doubt": (DISTRESS, DOUBT),
        "Calm read as distress": (CALM, DISTRESS),
        "Calm left in doubt": (CALM, DOUBT),
    }
    rows = [[name, *(percent(each.share(*cell)) for each in pair)] for name, cell in shares.items()]
    rows.append(["Errors: wrong or in doubt", *(percent(each.errors) for each in pair)])
    rows.append(["Mean recall of the labels", *(percent(each.outcome.mean_recall) for each in pair)])
    echo_table([title, "shipped", "new"], rows)
