"""What `evaluate` found of one model or method: as tables, as JSON, and as a row for each clip."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from recognition.commands.tables import echo_table
from recognition.evaluation.answers import CALM, DISTRESS, DOUBT, Answers
from recognition.files.folders import blaming
from recognition.files.samples import Sample

UNUSABLE = "unusable"
ANSWERS = (CALM, DISTRESS, DOUBT, UNUSABLE)
COLUMNS = (
    "model",
    "path",
    "person",
    "expression",
    "shown",
    "read",
    "read_expression",
    "likeliest",
    "distress",
    "cause",
)
HEADER = ",".join(COLUMNS).encode()


@dataclass(frozen=True)
class Result:
    title: str
    heading: str
    answers: Answers
    samples: Sequence[Sample]
    causes: Mapping[Sample, str]
    """Why some samples could not be used. The others are the outcome's clips, in order."""

    def rows(self) -> Iterator[dict[str, str]]:
        outcome = self.answers.outcome
        likeliest = outcome.classes[outcome.scores.argmax(axis=1)]
        usable = zip(self.answers.read, self.answers.words, likeliest, strict=True)
        for sample in self.samples:
            row = {"model": self.title, "path": str(sample.path), "person": sample.person}
            row["expression"] = sample.expression
            row["shown"] = DISTRESS if sample.expression in self.answers.distress_labels else CALM
            if sample in self.causes:
                yield row | {"read": UNUSABLE, "cause": self.causes[sample].removeprefix(f"{sample.path}: ")}
            else:
                read, (word, distress), first = next(usable)
                yield row | {
                    "read": read,
                    "read_expression": word or "",
                    "likeliest": first,
                    "distress": f"{distress:.4f}",
                }

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        counts = {shown: dict.fromkeys(ANSWERS, 0) for shown in (CALM, DISTRESS)}
        for row in self.rows():
            counts[row["shown"]][row["read"]] += 1
        return counts

    def echo(self, *, as_json: bool) -> None:
        outcome = self.answers.outcome
        classes = outcome.classes.tolist()
        if as_json:
            figures = {
                "method": self.title,
                "mean_recall": round(outcome.mean_recall, 4),
                "interval": [round(end, 4) for end in outcome.interval],
                "clips": len(outcome.dataset),
                "measured_on": self.heading,
                "confusion": {
                    name: dict(zip(classes, row.round(4).tolist(), strict=True))
                    for name, row in outcome.confusion.items()
                },
                "calm_or_distress": self.counts,
                "errors": round(self.answers.errors, 4),
            }
            typer.echo(json.dumps(figures))
            return
        typer.echo(f"{self.title}: {outcome}; {self.answers.errors:.1%} errors on calm or distress\n{self.heading}")
        shares = ([name, *(f"{100 * share:.0f}" for share in row)] for name, row in outcome.confusion.items())
        echo_table(["shown \\ likeliest, %", *classes], shares)
        counts = ([shown, *map(str, row.values())] for shown, row in self.counts.items())
        echo_table(["shown \\ read, clips", *ANSWERS], counts)


def write_rows(results: Iterable[Result], out: Path) -> None:
    with blaming(out), out.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        table = csv.DictWriter(file, COLUMNS)
        table.writeheader()
        table.writerows(row for result in results for row in result.rows())
