"""The audit log as a table. Beside each id and code, which never change, are today's name and words for it."""

from collections.abc import Iterable
from datetime import tzinfo
from functools import cache

from healthcare.exports.formats.csv import text_cell
from healthcare.web.audit.presenters import LogLine

MOST_ENTRIES = 50_000
HEADS = ("id", "time", "user_id", "user", "action", "action_in_words", "resident_id", "unit_id", "about", "detail")


def table(lines: Iterable[LogLine], zone: tzinfo, *, simulated: bool) -> bytes:
    """With a byte order mark, without which Excel reads UTF-8 as the local code page."""
    cell = cache(lambda value: "" if value is None else text_cell(str(value)))
    rows = [",".join([*HEADS, "simulated"])]
    for line in lines:
        entry = line.entry
        said = (entry.user_id, line.who, entry.action, line.action, entry.resident_id, entry.unit_id, line.about)
        time = entry.at.astimezone(zone).isoformat("T", "seconds")
        rows.append(",".join([str(entry.pk), time, *map(cell, (*said, line.detail, str(simulated).lower()))]))
    return "".join(f"{row}\r\n" for row in rows).encode("utf-8-sig")
