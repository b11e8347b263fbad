"""The numbers of `timeline.ranges.summarise`, which the screens show too."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from healthcare.care.patterns import comforts_of
from healthcare.exports.about import versions
from healthcare.exports.selection import Selection
from healthcare.exports.tables.table import Chunks, Column, Kind, Row, Table
from healthcare.residents.models import Stay
from healthcare.timeline.ranges import Period, Step, summarise
from healthcare.timeline.rules import QUARTER_HOUR, SLOT
from recognition.reading import EXPRESSIONS, Status

_GAPS = {
    Status.NO_FACE: "Slots with nobody in view.",
    Status.SEVERAL_PEOPLE: "Slots with company, in which no face is read.",
    Status.UNREADABLE: "Slots with a face that could not be read.",
    Status.ERROR: "Slots lost to a fault.",
}
_CHUNK = {Step.DAY: timedelta(days=3000), Step.QUARTER_HOUR: timedelta(days=31)}
_SHOWN = [Column(expression, Kind.COUNT, f"Readable slots that showed {expression}.") for expression in EXPRESSIONS]
_BEFORE_OTHER = 6  # Columns that are added go last, so that none moves in someone's spreadsheet.

COUNTS = (
    Column("coverage", Kind.SHARE, "Readable as a share of slots."),
    Column("negative_share", Kind.SHARE, "Negative as a share of readable. Empty if none was.", may_be_empty=True),
    Column("slots", Kind.COUNT, "The 10 s slots that have passed while the resident stayed in the home."),
    Column("readable", Kind.COUNT, "Slots in which the face was read against a resting face."),
    Column("negative", Kind.COUNT, "Readable slots in which the face looked distressed."),
    *_SHOWN[:_BEFORE_OTHER],
    Column("other", Kind.COUNT, "Readable slots that showed an expression which has no column of its own."),
    Column("provisional", Kind.COUNT, "Slots read without a resting face."),
    *(Column(status.value, Kind.COUNT, meaning) for status, meaning in _GAPS.items()),
    Column("unreported", Kind.COUNT, "Slots with no report: no consent or sensor, a pause, an absence or an outage."),
    Column("model", Kind.TEXT, "The versions of the model that read it."),
    *_SHOWN[_BEFORE_OTHER:],
    Column("eyes_read", Kind.COUNT, "Readable slots in which the eyes were clearly open or closed."),
    Column("eyes_closed", Kind.COUNT, "Those of them in which the eyes were closed."),
)


def _counts(period: Period) -> Row:
    tally, slots = period.tally, period.elapsed // SLOT
    expressions = [tally.expressions.get(expression, 0) for expression in EXPRESSIONS]
    return (
        period.coverage,
        period.negative_share,
        slots,
        tally.readable,
        tally.negative,
        *expressions[:_BEFORE_OTHER],
        tally.readable - sum(expressions),
        tally.provisional,
        *(tally.gaps.get(status, 0) for status in _GAPS),
        slots - tally.observed,
        versions(tally.models),
        *expressions[_BEFORE_OTHER:],
        tally.eyes_read,
        tally.eyes_closed,
    )


def _periods(selection: Selection, stay: Stay, since: datetime, step: Step) -> Iterator[list[Period]]:
    """Every one in which they stayed, observed or not, so that a gap shows as a gap."""
    if stay.resident_id not in selection.spans:
        return
    first, last = selection.spans[stay.resident_id]
    first = max(first, selection.date_of(since))
    while first <= last:
        until = min(last, first + _CHUNK[step])
        periods = summarise(stay.resident_id, first, until, step, now=selection.now).periods
        yield [period for period in periods if period.elapsed]
        first = until + timedelta(days=1)


def _days(selection: Selection, stay: Stay, since: datetime) -> Chunks:
    for periods in _periods(selection, stay, since, Step.DAY):
        yield [(period.date, *_counts(period)) for period in periods]


def _quarter_hours(selection: Selection, stay: Stay, since: datetime) -> Chunks:
    for periods in _periods(selection, stay, since, Step.QUARTER_HOUR):
        yield [(period.starts_at, *_counts(period)) for period in periods]


def _residents(selection: Selection, stay: Stay, since: datetime) -> Chunks:
    resident, room = stay.resident, stay.room
    who = (resident.reference, resident.born_on, resident.conditions, room.unit_id, room.unit.name, room.name)
    yield [(*who, stay.ends_at, *_counts(selection.total_of(resident)), comforts_of(resident.pk))]


def _count_days(selection: Selection) -> int:
    return sum((last - first).days + 1 for first, last in selection.spans.values())


DAYS = Table(
    "days",
    _("Days"),
    "Each local day of a resident's stay, observed or not. The days on which the clocks change are shorter or longer.",
    (Column("date", Kind.DAY, "In the home's time zone."), *COUNTS),
    _days,
    _count_days,
)
QUARTER_HOURS = Table(
    "quarter_hours",
    _("Quarter-hours"),
    "Each quarter-hour of a resident's stay, observed or not.",
    (Column("time", Kind.MOMENT, "The start of the quarter-hour."), *COUNTS),
    _quarter_hours,
    lambda selection: _count_days(selection) * (timedelta(days=1) // QUARTER_HOUR),
)
RESIDENTS = Table(
    "residents",
    _("Residents"),
    "Who each resident is, with their totals for the whole range.",
    (
        Column("reference", Kind.TEXT, "Their number in the home's other records."),
        Column("born_on", Kind.DAY, "Their date of birth.", may_be_empty=True),
        Column("conditions", Kind.TEXT, "Known conditions that affect the face."),
        Column("unit_id", Kind.COUNT, "Mien's number for the unit of their latest stay."),
        Column("unit", Kind.TEXT, "That unit's name."),
        Column("room", Kind.TEXT, "The room of that stay."),
        Column("discharged_at", Kind.MOMENT, "When they left.", may_be_empty=True),
        *COUNTS,
        Column("comforts", Kind.TEXT, "What comforts them, in their staff's words, as it stands now."),
    ),
    _residents,
    lambda selection: len(selection.stays),
)
