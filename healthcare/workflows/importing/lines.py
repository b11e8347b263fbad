"""The lines of a CSV file or of a workbook's sheets, with each cell as the text that a spreadsheet shows."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import IO, Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_UNPACKED_MB = 20
MAX_COLUMNS = 100

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\0"))
_DIGITS_FORMAT = re.compile(r'(?:"(?P<before>[^"]*)")?#*(?P<whole>0+)(?:\.(?P<decimals>0+))?(?:"(?P<after>[^"]*)")?')


class Line(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]
    hidden: bool = False
    struck_through: list[int] | None = None
    """The cells whose text has a line through it."""
    comma_after: list[int] | None = None
    """The cells that end in a comma and a space, as prose does, in a line where most commas have no space."""


def csv_lines(text: str, delimiter: str, *, strict: bool = False) -> Iterator[Line]:
    source, start = list(io.StringIO(text, newline="")), 0
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, start=1):
            commas = _commas_of_prose(source[start : reader.line_num], len(cells)) if delimiter == "," else None
            yield Line(number, [_clean(cell) for cell in cells], comma_after=commas)
            start = reader.line_num
    except csv.Error as error:
        message = _("The file is not valid CSV by line %(line)d (%(error)s). Check its quotation marks.")
        raise ValidationError(message % {"line": reader.line_num, "error": error}) from error


def _commas_of_prose(source: list[str], width: int) -> list[int] | None:
    later = next(csv.reader(source))[1:]
    spaced = [index for index, cell in enumerate(later) if cell.strip() and cell == f" {cell.strip()}"]
    return spaced if len(later) + 1 == width and 2 * len(spaced) <= sum(bool(cell.strip()) for cell in later) else None


def workbook_lines(data: bytes) -> dict[str, list[Line]]:
    """The filled lines of each visible sheet, by its title."""
    from openpyxl.reader.excel import ExcelReader  # Slow to import, and seldom needed.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_MB << 20:
            raise ValidationError(_("The workbook unpacks to over %(limit)d MB.") % {"limit": MAX_UNPACKED_MB})
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
            reader.read()
            parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
            return {
                sheet.title: list(_sheet_lines(sheet, _hidden_rows(reader.archive.open(parts[sheet.title]))))
                for sheet in reader.wb.worksheets
                if sheet.sheet_state == "visible"
            }
    except ValidationError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise ValidationError(_("The file is damaged, or not an XLSX workbook. Save it again as XLSX.")) from error


def _hidden_rows(sheet: IO[bytes]) -> set[int]:
    """openpyxl gives these only when it loads a sheet whole, and then one large merged range fills the memory."""
    from openpyxl.xml.functions import iterparse

    hidden, number = set(), 0
    for _event, element in iterparse(sheet):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true") or element.get("ht") == "0":
                hidden.add(number)
            element.clear()
    return hidden


def _sheet_lines(sheet: Any, hidden: set[int]) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would leave rows out.
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if filled := {index: cell for index, cell in enumerate(row[:MAX_COLUMNS]) if cell.value is not None}:
            cells = [_shown(filled[index]) if index in filled else "" for index in range(max(filled) + 1)]
            struck = [index for index, cell in filled.items() if cell.has_style and cell.font.strike]
            yield Line(number, cells, hidden=number in hidden, struck_through=struck)


def _shown(cell: Any) -> str:
    if isinstance(cell.value, date):
        return f"{cell.value:%Y-%m-%d}"
    if type(cell.value) in (int, float):
        return _clean(formatted(cell.value, cell.number_format))
    return _clean(str(cell.value))


def formatted(number: float, number_format: str) -> str:
    """Room 1.10 is stored as 1.1, and room 007 as 7: only the format has the zeros. Nothing is rounded away."""
    if form := _DIGITS_FORMAT.fullmatch(number_format.partition(";")[0].removesuffix("_ ")):
        decimals = len(form["decimals"] or "")
        digits = f"{number:0{len(form['whole']) + (decimals and decimals + 1)}.{decimals}f}"
        if f"{float(digits):.15g}" == f"{number:.15g}":
            return f"{form['before'] or ''}{digits}{form['after'] or ''}"
    return str(int(number)) if number == int(number) else f"{number:.15g}"


def _clean(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).split())
