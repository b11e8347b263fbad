"""Finds the table in a CSV or XLSX file: its headings, and the rows under them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.workflows.importing.columns import Meaning, lacking, meaning_of
from healthcare.workflows.importing.lines import MAX_COLUMNS, Line, csv_lines, workbook_lines
from healthcare.workflows.importing.presence import speaks_of_leaving

MAX_FILE_MB = 2
MAX_ROWS = 5000
HEADER_WITHIN_ROWS = 20
FEWEST_COLUMNS = 3


class Table(NamedTuple):
    headings: list[str]
    """A row with text beyond the last of these has slipped."""
    rows: list[Line]

    def cells_under(self, index: int) -> list[str]:
        """Those that are filled."""
        return [row.cells[index] for row in self.rows if index < len(row.cells) and row.cells[index]]

    def likely_meanings(self) -> list[Meaning]:
        """A column that says of someone that they have left or died is not ignored unasked, whatever its heading."""
        return [
            Meaning.STATUS if each == Meaning.IGNORED and any(map(speaks_of_leaving, self.cells_under(index))) else each
            for index, each in enumerate(map(meaning_of, self.headings))
        ]


class _Likeness(NamedTuple):
    """How much a line looks like the headings. The greatest is the likeliest."""

    is_complete: bool
    known: int
    is_wide_enough: bool


def read(file: IO[bytes], encoding: str = "utf-8") -> Table:
    """Raises `ValidationError` if the file as a whole is of no use."""
    data = file.read((MAX_FILE_MB << 20) + 1)
    if len(data) > MAX_FILE_MB << 20:
        raise ValidationError(_("The file is over %(limit)d MB. Split it.") % {"limit": MAX_FILE_MB})
    table = _from_workbook(data) if data.startswith(b"PK\3\4") else _from_text(data, encoding)
    if table is None:
        raise ValidationError(_("No row near the top has the headings Name, Unit and Room. Add them."))
    if not table.rows:
        raise ValidationError(_("There are no residents under the headings."))
    if len(table.rows) > MAX_ROWS:
        raise ValidationError(_("The file has over %(limit)d rows. Split it.") % {"limit": MAX_ROWS})
    return table


def _from_text(data: bytes, encoding: str) -> Table | None:
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        message = _("The file is not %(encoding)s text. Save it as XLSX or “CSV UTF-8”, or choose its encoding.")
        raise ValidationError(message % {"encoding": encoding.upper()}) from error
    delimiter = max(",;\t|", key=lambda each: _likeness(_header(csv_lines(text, each)).cells))
    if not any(_likeness(_header(csv_lines(text, delimiter)).cells)):
        return None
    # Strictly now, so that an unclosed quotation mark cannot swallow the rows after it.
    table = _table([line for line in csv_lines(text, delimiter, strict=True) if any(line.cells)])
    if table and len(table.headings) > MAX_COLUMNS:
        raise ValidationError(_("The file has over %(limit)d columns. Remove some.") % {"limit": MAX_COLUMNS})
    return table


def _from_workbook(data: bytes) -> Table | None:
    tables = {title: table for title, lines in workbook_lines(data).items() if (table := _table(lines))}
    filled = {title: table for title, table in tables.items() if table.rows}
    best = {title: table for title, table in filled.items() if _likeness(table.headings).is_complete} or filled
    if len(best) > 1:
        message = _("Several sheets list residents (%(sheets)s). Save the one to import as a file of its own.")
        raise ValidationError(message % {"sheets": ", ".join(best)})
    for headings, rows in (best or tables).values():
        unheaded = max((len(row.cells) for row in rows), default=0) - len(headings)  # A sheet's cells cannot slip.
        return Table(headings + [""] * unheaded, rows)
    return None


def _table(lines: Sequence[Line]) -> Table | None:
    header = _header(lines)
    if not any(_likeness(header.cells)):
        return None
    below = (line for line in lines if line.number > header.number)
    return Table(header.cells, [line for line in below if any(line.cells) and line.cells != header.cells])


def _header(lines: Iterable[Line]) -> Line:
    top = islice((line for line in lines if any(line.cells)), HEADER_WITHIN_ROWS)
    return max(top, key=lambda line: _likeness(line.cells), default=Line(0, []))


def _likeness(cells: Sequence[str]) -> _Likeness:
    """One known word is no sign: a title may be "Ward", and someone's status "Discharged"."""
    meanings = [meaning_of(cell) for cell in cells]
    known = len(set(meanings) - {Meaning.IGNORED})
    return _Likeness(not lacking(meanings), known if known > 1 else 0, sum(map(bool, cells)) >= FEWEST_COLUMNS)
