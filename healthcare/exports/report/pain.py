"""A chapter's list of pain scores, actions and rechecks, and what they add up to."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from healthcare.care import patterns
from healthcare.care.pain_record import Entry, entries_between
from healthcare.exports.report.fonts import own_lines, own_words
from healthcare.exports.selection import Selection

Table = dict[str, list[Any]]


def entries_of(resident_id: int, selection: Selection) -> list[Entry]:
    """An open recheck is there if it falls due on these days, or if they reach up to now."""
    entries = entries_between([resident_id], selection.start, selection.end)
    is_current = selection.start <= selection.now < selection.end
    return [each for each in entries if selection.start <= each.at < selection.end or (each.is_open and is_current)]


def cells_of(entry: Entry) -> list[str]:
    """What it was, and who says so."""
    return [
        own_words(entry.what),
        "\n".join(filter(None, [entry.by and own_words(entry.by), entry.text and own_lines(entry.text)])),
    ]


def causes(resident_id: int, selection: Selection) -> Table | None:
    found = patterns.causes_by_time_of_day(resident_id, selection.start, selection.end, selection.home.zone)
    rows = [[str(outcome.label), *map(str, counts)] for outcome, counts in found.items()]
    return _table([_("Staff found"), *patterns.PARTS_OF_THE_DAY], rows)


def followed(resident_id: int, selection: Selection) -> Table | None:
    rows = [
        [str(each.action.label), _("%(relieved)s of %(rechecked)s") % each._asdict(), str(each.not_rechecked)]
        for each in patterns.what_followed(resident_id, selection.start, selection.end)
    ]
    return _table([_("Action"), _("Comfortable at the recheck"), _("Not rechecked")], rows)


def _table(heads: list[str], rows: Sequence[list[str]]) -> Table | None:
    return {"heads": heads, "rows": list(rows)} if rows else None
