"""A resident's history as rows, the first of which names the columns. Each row stands alone once copied elsewhere."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from healthcare.exports.spreadsheet import ROWS_PER_CHUNK, as_text
from healthcare.home.models import Home
from healthcare.residents.models import Resident
from healthcare.timeline import queries
from healthcare.timeline.rules import QUARTER_HOUR
from recognition.reading import EXPRESSIONS, Status

Rows = Iterator[Sequence[object]]

_GAPS = [status for status in Status if status != Status.READ]


def observations(home: Home, resident: Resident, start: datetime, end: datetime) -> Rows:
    yield ("resident", "time", "status", "reason", "expression", "confidence", "provisional", "model", "simulated")
    name, zone, simulated = as_text(resident.name), home.zone, _flag(home.simulated)
    stored = queries.observations(resident.pk, start, end).values_list(
        "slot", "status", "reason", "expression", "confidence", "calibrated", "model"
    )
    for slot, status, reason, expression, confidence, calibrated, model in stored.iterator(ROWS_PER_CHUNK):
        yield (
            name,
            slot.astimezone(zone).isoformat(),
            status,
            as_text(reason),
            as_text(expression),
            "" if confidence is None else f"{confidence:.3f}",
            _flag(status == Status.READ and not calibrated),
            as_text(model),
            simulated,
        )


def quarter_hours(home: Home, resident: Resident, start: datetime, end: datetime) -> Rows:
    """Counts of 10 s slots. An expression that a model adds has no column, but counts as readable."""
    yield ("resident", "time", "coverage", "readable", "negative", *EXPRESSIONS, "provisional", *_GAPS, "simulated")
    for starts_at, tally in queries.quarter_hours([resident.pk], start, end)[resident.pk].items():
        yield (
            as_text(resident.name),
            starts_at.astimezone(home.zone).isoformat(),
            f"{tally.coverage(QUARTER_HOUR):.3f}",
            tally.readable,
            tally.negative,
            *(tally.expressions[expression] for expression in EXPRESSIONS),
            tally.provisional,
            *(tally.gaps[status] for status in _GAPS),
            _flag(home.simulated),
        )


def _flag(value: bool) -> str:
    return "true" if value else "false"
