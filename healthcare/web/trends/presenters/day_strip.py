"""A caregiver's view of one day: a small SVG drawn on the server, so that a phone need not fetch Plotly."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from healthcare.timeline import words
from healthcare.timeline.rules import QUARTER_HOUR, SLOT
from healthcare.web.trends.presenters import tables
from healthcare.web.trends.presenters.coverage import CAUSES
from healthcare.web.trends.presenters.history import History
from healthcare.web.trends.presenters.marks import KINDS

HEIGHT = QUARTER_HOUR // SLOT


@dataclass(frozen=True)
class DayStrip:
    sentence: str
    view_box: str
    """One unit across for each quarter-hour, and one up for each slot."""
    paths: dict[str, str]
    """By colour."""
    ticks: list[tuple[str, str]]
    marks: list[tuple[str, str]]
    """Each is how far across it stands, and its label or its kind."""
    legend: dict[str, str]
    table: tables.Table


def day_strip_of(day: History) -> DayStrip:
    names = {"distress": _("Looked distressed"), "calm": _("No distress seen")}
    names |= {cause: str(word) for cause, word in CAUSES.items() if cause != "read"}
    paths = dict.fromkeys(names, "")
    for index, (period, slots) in enumerate(zip(day.range.periods, day.slots, strict=True)):
        counts = {**slots, "distress": period.tally.negative, "calm": slots["read"] - period.tally.negative}
        floor = HEIGHT
        for colour in names:
            if count := counts.get(colour):
                paths[colour] += f"M{index} {floor}h1v-{count}h-1z"
                floor -= count
    paths = {colour: path for colour, path in paths.items() if path}

    def across(index: float) -> str:
        return f"{index / len(day.labels):.2%}"

    kinds = {mark.kind for mark in day.marks}
    return DayStrip(
        sentence=words.what_was_read(day.range.total, in_percent=False),
        view_box=f"0 0 {len(day.labels)} {HEIGHT}",
        paths=paths,
        ticks=[(across(index), label) for index, label in day.ticks.items()],
        marks=[(across(index + 0.5), mark.kind) for index, marks in day.marks_by_period.items() for mark in marks],
        legend={names[colour]: colour for colour in paths}
        | {str(KINDS[kind]): kind for kind in KINDS if kind in kinds},
        table=tables.in_minutes(day),
    )
