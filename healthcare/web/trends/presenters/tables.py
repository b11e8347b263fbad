"""The charts as tables: a day by the hour, a week or a month by the day, and a year by the month."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from healthcare.timeline import eyes
from healthcare.timeline.comparison import Comparison
from healthcare.timeline.rules import HOURS, SLOT, Hours
from healthcare.timeline.series import mix_of
from healthcare.timeline.usual import Band
from healthcare.timeline.words import MIX_WORDS, clock_hours, duration, percent
from healthcare.web.trends.presenters.coverage import CAUSES
from healthcare.web.trends.presenters.history import History, PeriodGroup

UNKNOWN = "\N{EN DASH}"


@dataclass(frozen=True)
class Table:
    head: Sequence[object]
    rows: Sequence[tuple[str, str, Sequence[object]]]
    """Each has a label, the query that the label links to, and cells."""


def mix(history: History) -> Table:
    parts = [part for part, slots in mix_of(history.range.total.tally).items() if slots]

    def cells(row: PeriodGroup) -> list[object]:
        readable, slots = row.period.tally.readable, mix_of(row.period.tally)
        return [_read(row), *(percent(slots[part] / readable) if readable else UNKNOWN for part in parts)]

    return _table(history, [_("Face read"), *(str(MIX_WORDS[part]) for part in parts)], cells)


def against_the_usual(history: History, band_of: Callable[[PeriodGroup], Band | None] | None) -> Table:
    def cells(row: PeriodGroup) -> list[object]:
        marks = Counter(mark.kind for index in row.indexes for mark in history.marks_by_period.get(index, ()))
        band, share = band_of and band_of(row), row.period.negative_share
        usual = [band_in_words(band) if band else UNKNOWN] if band_of else []
        return [
            UNKNOWN if share is None else percent(share),
            *usual,
            _read(row),
            _main_gap(history, row),
            marks["alert"],
            marks["medication"] + marks["note"],
        ]

    usual = [_("Usual")] if band_of else []
    return _table(
        history, [_("Looked distressed"), *usual, _("Face read"), _("Main gap"), _("Alerts"), _("Notes")], cells
    )


def in_minutes(history: History) -> Table:
    """For caregivers, who are shown no shares."""

    def cells(row: PeriodGroup) -> list[object]:
        tally = row.period.tally
        return [
            duration(tally.negative * SLOT) if tally.readable else _("not known"),
            duration(tally.readable * SLOT),
            _main_gap(history, row),
        ]

    return _table(history, [_("Looked distressed"), _("Face read"), _("Main gap")], cells)


def eyes_closed(history: History) -> Table:
    def cells(row: PeriodGroup) -> list[object]:
        read, closed = eyes.count_in(history.range.periods[index] for index in row.indexes)
        return [percent(closed / read) if read else UNKNOWN, duration(read * SLOT), _read(row)]

    return _table(history, [_("Eyes closed"), _("Eyes read"), _("Face read")], cells)


def by_hour(total: Hours) -> Table:
    rows = [
        (clock_hours([hour]), "", [percent(negative / readable) if readable else UNKNOWN, duration(readable * SLOT)])
        for hour, readable, negative in zip(HOURS, total.readable, total.negative, strict=True)
    ]
    return Table([_("Hour"), _("Looked distressed"), _("Face read")], rows)


def before_and_after(history: History, result: Comparison) -> Table:
    def cells(row: PeriodGroup) -> list[object]:
        sides = (side.days.get(row.last_day) for side in (result.before, result.after))
        return [*(UNKNOWN if share is None else percent(share) for share in sides), _read(row)]

    return _table(history, [_("Before"), _("After"), _("Face read")], cells)


def matching_hours(result: Comparison) -> Table:
    rows = [
        (clock_hours([hour]), "", [percent(side.by_hour[hour]) for side in (result.before, result.after)])
        for hour in result.hours
    ]
    return Table([_("Hour"), _("Before"), _("After")], rows)


def band_in_words(band: Band) -> str:
    return _("%(low)s to %(high)s") % {"low": percent(band.low), "high": percent(band.high)}


def _table(history: History, head: Sequence[object], cells: Callable[[PeriodGroup], Sequence[object]]) -> Table:
    return Table([_("When"), *head], [(row.label, row.query, cells(row)) for row in history.rows])


def _read(row: PeriodGroup) -> str:
    return f"{duration(row.period.tally.readable * SLOT)} ({percent(row.period.coverage)})"


def _main_gap(history: History, row: PeriodGroup) -> object:
    gaps = dict.fromkeys(CAUSES, 0)
    for slots in history.slots[row.indexes[0] : row.indexes[-1] + 1]:
        for cause, count in slots.items():
            gaps[cause] += count
    del gaps["read"]
    return CAUSES[max(gaps, key=gaps.__getitem__)] if any(gaps.values()) else UNKNOWN
