"""Finds the table in a CSV or XLSX file, and gives its cells as text by column."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_FILE_MB = 2
MAX_UNPACKED_MB = 20
MAX_ROWS = 5000
MAX_COLUMNS = 100
HEADER_WITHIN_ROWS = 20

HEADINGS = {
    "name": ("name", "full name", "resident", "resident name"),
    "first_name": ("first name", "first names", "given name", "forename", "forenames"),
    "last_name": ("last name", "family name", "surname"),
    "unit": ("unit", "unit name", "ward", "wing"),
    "room": ("room", "room number", "room no", "room name"),
    "bed": ("bed",),
    "admitted": (
        "admitted",
        "admitted on",
        "admission",
        "admission date",
        "date of admission",
        "date admitted",
        "since",
    ),
    "born": ("born", "born on", "date of birth", "birth date", "dob"),
    "reference": ("reference", "ref", "id", "resident id", "resident number"),
    "conditions": ("conditions", "condition", "conditions that affect the face"),
}
_COLUMNS = {heading.replace(" ", ""): column for column, headings in HEADINGS.items() for heading in headings}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\0"))

Lines = Iterator[tuple[int, list[str]]]


class SheetRow(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: dict[str, str]
    overflows: bool = False
    """It has text beyond the last heading, so its cells may be in the wrong columns."""


def read(file: IO[bytes], encoding: str = "utf-8") -> list[SheetRow]:
    """Columns that Mien does not know are left out. Raises `ValidationError` if the file as a whole is of no use."""
    data = file.read((MAX_FILE_MB << 20) + 1)
    if len(data) > MAX_FILE_MB << 20:
        raise ValidationError(_("The file is over %(limit)d MB. Split it.") % {"limit": MAX_FILE_MB})
    rows = _from_workbook(data) if data.startswith(b"PK\3\4") else _from_text(data, encoding)
    if rows is None:
        raise ValidationError(_("No row near the top has the headings Name, Unit and Room. Add them."))
    if not rows:
        raise ValidationError(_("There are no residents under the headings."))
    return rows


def _from_text(data: bytes, encoding: str) -> list[SheetRow] | None:
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        message = _("The file is not %(encoding)s text. Save it as XLSX or “CSV UTF-8”, or choose its encoding.")
        raise ValidationError(message % {"encoding": encoding.upper()}) from error
    text = text.lstrip("\ufeff")
    for delimiter in ",;\t|":
        if any(_is_header(cells) for _number, cells in islice(_csv_lines(text, delimiter), HEADER_WITHIN_ROWS)):
            # Strictly now, so that an unclosed quotation mark cannot swallow the rows after it.
            return _table(_csv_lines(text, delimiter, strict=True))
    return None


def _csv_lines(text: str, delimiter: str, *, strict: bool = False) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        yield from _numbered(reader)
    except csv.Error as error:
        message = _("The file is not valid CSV by line %(line)d (%(error)s). Check its quotation marks.")
        raise ValidationError(message % {"line": reader.line_num, "error": error}) from error


def _from_workbook(data: bytes) -> list[SheetRow] | None:
    import openpyxl  # Slow to import, and seldom needed.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_MB << 20:
            raise ValidationError(_("The workbook unpacks to over %(limit)d MB.") % {"limit": MAX_UNPACKED_MB})
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            tables = {}
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
                lines = _numbered(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True))
                if sheet.sheet_state == "visible" and (rows := _table(lines, may_shift=False)) is not None:
                    tables[sheet.title] = rows
    except ValidationError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise ValidationError(_("The file is damaged, or not an XLSX workbook. Save it again as XLSX.")) from error
    filled = {title: rows for title, rows in tables.items() if rows}
    if len(filled) > 1:
        message = _("Several sheets list residents (%(sheets)s). Save the one to import as a file of its own.")
        raise ValidationError(message % {"sheets": ", ".join(filled)})
    return next(iter((filled or tables).values()), None)


def _numbered(lines: Iterable[Sequence[object]]) -> Lines:
    return ((number, [_text(cell) for cell in line]) for number, line in enumerate(lines, start=1))


def _text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, date):
        return f"{cell:%Y-%m-%d}"
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(unicodedata.normalize("NFKC", str(cell)).translate(_INVISIBLE).split())


def _table(lines: Lines, *, may_shift: bool = True) -> list[SheetRow] | None:
    """None if there is no header. Only in text can a stray delimiter shift a row's cells."""
    header = next((cells for _number, cells in islice(lines, HEADER_WITHIN_ROWS) if _is_header(cells)), None)
    if header is None:
        return None
    columns = _columns(header)
    if twice := next((column for column in columns.values() if [*columns.values()].count(column) > 1), None):
        headings = ", ".join(header[index] for index, column in columns.items() if column == twice)
        raise ValidationError(_("Two columns mean the same (%(headings)s). Remove one.") % {"headings": headings})
    rows = []
    for number, cells in lines:
        known = {column: cells[index] for index, column in columns.items() if index < len(cells) and cells[index]}
        if known and cells != header:
            rows.append(SheetRow(number, known, overflows=may_shift and any(cells[len(header) :])))
        if len(rows) > MAX_ROWS:
            raise ValidationError(_("The file has over %(limit)d rows. Split it.") % {"limit": MAX_ROWS})
    return rows


def _columns(header: Sequence[str]) -> dict[int, str]:
    keys = (re.sub(r"[\W_]", "", heading.casefold()) for heading in header)
    return {index: _COLUMNS[key] for index, key in enumerate(keys) if key in _COLUMNS}


def _is_header(cells: Sequence[str]) -> bool:
    columns = set(_columns(cells).values())
    return {"unit", "room"} <= columns and ("name" in columns or {"first_name", "last_name"} <= columns)
