"""What one row says, taken by itself."""

import re
from dataclasses import dataclass, field
from datetime import date

from django.core.exceptions import ValidationError
from django.db.models import CharField, Model
from django.utils.translation import gettext as _

from healthcare.home.models import Place, Room, Unit
from healthcare.residents.models import Resident
from healthcare.workflows.importing.dates import read_date
from healthcare.workflows.importing.table import SheetRow

_EARLIEST = date(1900, 1, 1)
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_EXPONENT = re.compile(r"\d([.,]\d+)?e[+-]\d+", re.IGNORECASE)
_NOTHING = {"-", "\N{EN DASH}", "n/a", "#n/a", "null", "none", "nan"}


@dataclass
class ResidentRecord:
    number: int
    name: str
    unit: str
    room: str
    bed: str
    reference: str
    conditions: str
    born: date | None = None
    admitted: date | None = None
    faults: list[str] = field(default_factory=list)
    """One in any row stops the whole import."""
    already_here: str = ""
    """Why the row is left alone, if it is."""


def understand(row: SheetRow, *, order: str, today: date) -> ResidentRecord:
    cells = {
        column: _WHOLE_NUMBER.sub(r"\1", text) for column, text in row.cells.items() if text.casefold() not in _NOTHING
    }
    entry = ResidentRecord(
        number=row.number,
        name=_name(cells),
        unit=cells.get("unit", ""),
        room=re.sub(r"(?i)^room ", "", cells.get("room", "")),
        bed=re.sub(r"(?i)^bed ", "", cells.get("bed", "")),
        reference=cells.get("reference", ""),
        conditions=cells.get("conditions", ""),
    )
    if row.overflows:
        entry.faults.append(_("It has more cells than there are headings. Put text with a comma in quotation marks."))
    _check(entry, _("Name"), entry.name, Resident, "name")
    _check(entry, _("Unit"), entry.unit, Unit, "name")
    _check(entry, _("Room"), entry.room, Room, "name")
    _check(entry, _("Bed"), entry.bed, Place, "name")
    _check(entry, _("Reference"), entry.reference, Resident, "reference")
    _check(entry, _("Conditions"), entry.conditions, Resident, "conditions")
    entry.born = _day(entry, _("Date of birth"), cells.get("born"), order, today)
    entry.admitted = _day(entry, _("Admitted"), cells.get("admitted"), order, today)
    if entry.born and entry.admitted and entry.admitted < entry.born:
        entry.faults.append(_("The admission is before the date of birth."))
    return entry


def _name(cells: dict[str, str]) -> str:
    """Beside a column of surnames, one headed Name may hold the given name or the whole."""
    given, family = cells.get("first_name") or cells.get("name", ""), cells.get("last_name", "")
    is_whole = "first_name" not in cells and f" {family}" in f" {given}"
    return given if is_whole else f"{given} {family}".strip()


def _check(entry: ResidentRecord, heading: str, text: str, model: type[Model], name: str) -> None:
    column = model._meta.get_field(name)
    assert isinstance(column, CharField)
    if not text and not column.blank:
        entry.faults.append(_("%(column)s is empty.") % {"column": heading})
    elif _EXPONENT.fullmatch(text):
        message = _("%(column)s: a spreadsheet has turned it into “%(text)s”. Format the column as text.")
        entry.faults.append(message % {"column": heading, "text": text})
    elif column.max_length and len(text) > column.max_length:
        entry.faults.append(
            _("%(column)s is over %(most)d characters.") % {"column": heading, "most": column.max_length}
        )


def _day(entry: ResidentRecord, heading: str, text: str | None, order: str, today: date) -> date | None:
    if text is None:
        return None
    try:
        day = read_date(text, order)
    except ValidationError as error:
        entry.faults.append(f"{heading}: {error.messages[0]}")
        return None
    if not _EARLIEST <= day <= today:
        entry.faults.append(_("%(column)s: “%(text)s” is not from 1900 to today.") % {"column": heading, "text": text})
        return None
    return day
