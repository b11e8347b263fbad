"""A workbook of the summaries, with real dates and numbers. Text is written as text, so none of it can be a formula."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import IO, Any

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from healthcare.exports import about, scratch
from healthcare.exports.selection import Selection
from healthcare.exports.tables.table import SHARE_DECIMALS, WHOSE, Column, Kind, Table

ROWS_ON_A_SHEET = 1_048_575
"""Excel's limit, less the heading. A longer table goes on in a further sheet."""

_OFFSET = Column("utc_offset", Kind.COUNT, "Hours ahead of UTC, which tell apart the hour that autumn repeats.")
_NUMBER_FORMATS = {Kind.SHARE: "0.0%", Kind.DAY: "yyyy-mm-dd", Kind.MOMENT: "yyyy-mm-dd hh:mm", Kind.TEXT: "@"}
_WIDTHS = {Kind.TEXT: 16, Kind.DAY: 12, Kind.MOMENT: 17}
_PROSE = {"resident": 26} | dict.fromkeys(
    ("conditions", "text", "came_before", "seen", "helped", "review", "model", "comforts"), 36
)


def write(selection: Selection, tables: Sequence[Table], file: IO[bytes], advance: Callable[[int], None]) -> None:
    with scratch.folder() as folder:
        book = _Book(Workbook(file, {"constant_memory": True, "tmpdir": str(folder)}), selection)
        book.add_about(tables)
        for table in tables:
            book.add_table(table, advance)
        book.workbook.close()


class _Book:
    def __init__(self, workbook: Workbook, selection: Selection) -> None:
        self.workbook, self._selection, self._zone = workbook, selection, selection.home.zone
        self._styles = {kind: workbook.add_format({"num_format": code}) for kind, code in _NUMBER_FORMATS.items()}
        self._heading = workbook.add_format({"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F6B66"})

    def add_about(self, tables: Sequence[Table]) -> None:
        sheet = self.workbook.add_worksheet(_("About"))
        sheet.set_column(0, 0, 20, self.workbook.add_format({"bold": True, "valign": "top"}))
        sheet.set_column(1, 1, 115, self.workbook.add_format({"text_wrap": True, "valign": "top"}))
        sections = {
            _("This export"): list(about.facts(self._selection).items()),
            _("Limits"): [("", limit) for limit in about.limits(self._selection)],
            **{
                str(table.title): [("", table.meaning), *((each.name, each.meaning) for each in _columns(table))]
                for table in tables
            },
        }
        at = 0
        for title, lines in sections.items():
            for style, line in [(self._heading, (title, "")), *((None, line) for line in lines)]:
                for index, text in enumerate(line):
                    sheet.write_string(at, index, text, style)
                at += 1
            at += 1

    def add_table(self, table: Table, advance: Callable[[int], None]) -> None:
        columns, is_timed = (*WHOSE, *_columns(table)), table.is_timed
        sheet, sheets, at = self._add_sheet(str(table.title), columns), 1, 0
        for stay, rows in table.chunks(self._selection):
            for row in rows:
                if at == ROWS_ON_A_SHEET:
                    sheets, at = sheets + 1, 0
                    sheet = self._add_sheet(f"{table.title} {sheets}", columns)
                at += 1
                cells = (row[0], self._offset_hours(row[0]), *row[1:]) if is_timed else row
                self._add_row(sheet, at, columns, (stay.resident_id, stay.resident.name, *cells))
            advance(len(rows))

    def _add_sheet(self, title: str, columns: Sequence[Column]) -> Worksheet:
        sheet = self.workbook.add_worksheet(title)
        for index, column in enumerate(columns):
            width = max(len(column.name) + 4, _PROSE.get(column.name) or _WIDTHS.get(column.kind, 0))
            sheet.set_column(index, index, width, self._styles.get(column.kind))
            sheet.write_string(0, index, column.name, self._heading)
        sheet.freeze_panes(1, len(WHOSE))
        sheet.autofilter(0, 0, ROWS_ON_A_SHEET, len(columns) - 1)
        return sheet

    def _add_row(self, sheet: Worksheet, at: int, columns: Sequence[Column], cells: Sequence[Any]) -> None:
        for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            if cell is None or cell == "":
                continue
            match column.kind:
                case Kind.COUNT:
                    sheet.write_number(at, index, cell)
                case Kind.SHARE:
                    sheet.write_number(at, index, round(cell, SHARE_DECIMALS))
                case Kind.TEXT:
                    sheet.write_string(at, index, cell)
                case Kind.FLAG:
                    sheet.write_boolean(at, index, cell)
                case Kind.DAY:
                    sheet.write_datetime(at, index, cell, self._styles[Kind.DAY])
                case Kind.MOMENT:
                    local = cell.astimezone(self._zone).replace(tzinfo=None, microsecond=0)
                    sheet.write_datetime(at, index, local, self._styles[Kind.MOMENT])

    def _offset_hours(self, moment: datetime) -> float:
        return (moment.astimezone(self._zone).utcoffset() or timedelta()) / timedelta(hours=1)


def _columns(table: Table) -> Sequence[Column]:
    leading, *rest = table.columns
    return (leading, _OFFSET, *rest) if table.is_timed else table.columns
