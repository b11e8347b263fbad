"""What someone asked to have exported: how large it is, what it is called, and how it is written."""

import gzip
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from healthcare.exports.formats import csv, fhir
from healthcare.exports.models import Format
from healthcare.exports.selection import Selection
from healthcare.exports.tables import DAYS, EVENTS, OBSERVATIONS, QUARTER_HOURS, RESIDENTS, TABLES
from healthcare.exports.tables.table import Table
from healthcare.timeline.trends import USUAL_DAYS_EACH_SIDE


@dataclass(frozen=True)
class FileType:
    extension: str
    media_type: str
    tables: Sequence[Table]
    """Those that can be chosen."""
    most_rows: int
    """A small part of what a worker writes within the time limit."""
    is_text: bool = False
    """Text is stored with gzip, which a browser undoes as it downloads."""


MOST_IN_A_REPORT = 250
"""Residents. Typst holds the whole document, at about 5 MB for each."""

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FILE_TYPES: Mapping[str, FileType] = {
    Format.PDF: FileType("pdf", "application/pdf", [DAYS], 200_000),
    Format.XLSX: FileType("xlsx", _WORKBOOK, [DAYS, QUARTER_HOURS], 2_000_000),
    Format.CSV: FileType("csv", "text/csv; charset=utf-8", list(TABLES.values()), 100_000_000, is_text=True),
    Format.FHIR: FileType("json", "application/fhir+json", [DAYS, QUARTER_HOURS, OBSERVATIONS], 2_000_000, True),
}


@dataclass(frozen=True)
class Order:
    selection: Selection
    format: str
    table: Table
    compare_at: date | None = None
    compare_days: int = USUAL_DAYS_EACH_SIDE

    @property
    def tables(self) -> list[Table]:
        """A CSV file has room for one. The others also say who each resident is, and what happened."""
        if self.format == Format.CSV:
            return [self.table]
        return [RESIDENTS, DAYS, *([] if self.table is DAYS else [self.table]), *EVENTS]

    @cached_property
    def rows(self) -> int:
        return sum(table.estimate(self.selection) for table in self.tables)

    @property
    def file_name(self) -> str:
        """With no resident's name: it shows in download lists that other people see."""
        selection = self.selection
        whose = f"unit-{selection.unit.pk}" if selection.unit else f"resident-{selection.resident_ids[0]}"
        return f"mien-{whose}-{self._contents}-{selection.first}-to-{selection.last}.{self._type.extension}"

    @property
    def for_the_audit(self) -> str:
        return f"{self._contents}.{self._type.extension}, {self.selection.first} / {self.selection.last}"

    def check(self) -> None:
        if not self.selection.spans:  # Its "no alerts" would read as good news.
            raise ValidationError(
                _("Nobody in this unit has stayed in the home on those days.")
                if self.selection.unit
                else _("They have not stayed in the home on those days.")
            )
        if self.format == Format.PDF and len(self.selection.stays) > MOST_IN_A_REPORT:
            raise ValidationError(
                _("A report takes %(most)d residents at most. Make a workbook, or a report for each."),
                params={"most": MOST_IN_A_REPORT},
            )
        if self.rows > self._type.most_rows:
            raise ValidationError(
                _("That is about %(rows)s rows, and this kind of file takes %(most)s. Choose fewer days."),
                params={
                    "rows": number_format(self.rows, force_grouping=True),
                    "most": number_format(self._type.most_rows, force_grouping=True),
                },
            )

    def write(self, file: IO[bytes], advance: Callable[[int], None]) -> int:
        """Returns the size that a download will have. `advance` hears of each few thousand rows, and may raise."""
        if self.format == Format.PDF:
            from healthcare.exports.report import pdf

            return file.write(pdf.render(self.selection, self.compare_at, self.compare_days, advance))
        if self.format == Format.XLSX:
            from healthcare.exports.formats import xlsx

            xlsx.write(self.selection, self.tables, file, advance)
            return file.tell()
        if self.format == Format.CSV:
            chunks = csv.stream(self.selection, self.table, advance)
        else:
            chunks = fhir.stream(self.selection, self.tables, advance)
        with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
            return sum(map(packed.write, chunks))

    @property
    def _type(self) -> FileType:
        return FILE_TYPES[self.format]

    @property
    def _contents(self) -> str:
        return "report" if self.format == Format.PDF else self.table.name
