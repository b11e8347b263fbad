"""What each row says, before Mien's own records are looked at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from django.core.exceptions import ValidationError
from django.db.models import CharField, Model
from django.utils.translation import gettext as _

from healthcare.home.models import Place, Room, Unit
from healthcare.residents.models import Resident
from healthcare.workflows.importing import presence
from healthcare.workflows.importing.columns import MAY_REPEAT, Meaning
from healthcare.workflows.importing.dates import read_date
from healthcare.workflows.importing.lines import Line
from healthcare.workflows.importing.table import Table

WORD_FOR_ROOM = re.compile(r"^(room|zimmer|zi\.|chambre|ch\.) ", re.IGNORECASE)
WORD_FOR_BED = re.compile(r"^(bed|bett|lit) ", re.IGNORECASE)

_EARLIEST = date(1900, 1, 1)
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_FRACTION = re.compile(r"\d+\.0*[1-9]\d*")
_EXPONENT = re.compile(r"\d([.,]\d+)?e[+-]\d+", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_ERROR = re.compile(r"#[^\W_][\w/]*[!?]|#N/A|#NV\b|##+|Err:\d{3}")
_NOTHING = re.compile(r"[-\N{EN DASH}\N{EM DASH}]*|n/a", re.IGNORECASE)
_NOTHING_TO_A_PROGRAM = {"null", "none", "nan", "#n/a", "#nv"}
_NO_NAME_TO_A_PROGRAM = {"NULL", "null", "None", "NaN", "nan"}

_NAMES = (Meaning.NAME, Meaning.FIRST_NAME, Meaning.SURNAME)
_WHERE = (Meaning.UNIT, Meaning.ROOM, Meaning.BED)
_PERSONAL = (Meaning.BORN, Meaning.ADMITTED, Meaning.REFERENCE, Meaning.CONDITIONS)

Cells = dict[Meaning, str]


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
    """Why the row is left alone, if Mien has this resident."""
    left_out: str = ""
    """Why the row is left alone, if it is not of someone who lives here."""
    has_left: bool = False


def understand(table: Table, meanings: Sequence[Meaning], *, order: str, today: date) -> list[ResidentRecord]:
    # Some programs write 12 as 12.0. But beside a room 12.1, that is the room's name.
    whole = {index for index in range(len(meanings)) if not any(map(_FRACTION.fullmatch, table.cells_under(index)))}
    entries = []
    for row in table.rows:
        filled = [
            (meaning, _WHOLE_NUMBER.sub(r"\1", text) if index in whole else text)
            for index, (meaning, text) in enumerate(zip(meanings, row.cells, strict=False))
            if not _is_blank(meaning, text)
        ]
        entries.append(_entry(row, meanings, filled, order, today))
    return entries


def _is_blank(meaning: Meaning, text: str) -> bool:
    """Nan and Null are names. And a place that a lookup did not find is an error."""
    may_be_meant = meaning in _NAMES or (meaning in _WHERE and text.startswith("#"))
    return bool(_NOTHING.fullmatch(text)) or (not may_be_meant and text.casefold() in _NOTHING_TO_A_PROGRAM)


def _entry(
    row: Line, meanings: Sequence[Meaning], filled: Sequence[tuple[Meaning, str]], order: str, today: date
) -> ResidentRecord:
    cells = {meaning: text for meaning, text in filled if meaning not in MAY_REPEAT}
    entry = ResidentRecord(
        number=row.number,
        name=_name(cells),
        unit=cells.get(Meaning.UNIT, ""),
        room=WORD_FOR_ROOM.sub("", cells.get(Meaning.ROOM, "")),
        bed=WORD_FOR_BED.sub("", cells.get(Meaning.BED, "")),
        reference=cells.get(Meaning.REFERENCE, ""),
        conditions=cells.get(Meaning.CONDITIONS, ""),
    )
    if row.hidden:
        entry.left_out = _("The row is hidden.")
    elif any(meanings[index] in _NAMES for index in row.struck_through or ()):
        entry.left_out = _("The name is struck through.")
    elif slipped := _why_slipped(row, meanings):
        entry.faults.append(slipped)
    elif nobody := _why_nobody(entry.name, cells):
        entry.left_out = nobody
    else:
        _check_presence(entry, filled, order, today)
    if not (entry.left_out or entry.faults):
        _check_cells(entry, cells, order, today)
    return entry


def _name(cells: Cells) -> str:
    """Beside a column of surnames or of first names, one headed Name may hold the other part or the whole."""
    given, family, other = (cells.get(each, "") for each in (Meaning.FIRST_NAME, Meaning.SURNAME, Meaning.NAME))
    if given and not family:  # As in "Name, Vorname" and "Nom, Prénom".
        name = other if {*given.split()} < {*other.replace(",", " ").split()} else f"{given} {other}".strip()
    elif not given and f" {family}" in f" {other}":
        name = other
    else:
        name = f"{given or other} {family}".strip()
    return "" if set(name.split()) <= _NO_NAME_TO_A_PROGRAM else name


def _why_slipped(row: Line, meanings: Sequence[Meaning]) -> str:
    """A stray delimiter puts each cell after it in the wrong column."""
    if any(row.cells[len(meanings) :]):
        return _("It has more cells than there are headings. Put text with a comma in quotation marks.")
    for index in row.comma_after or ():
        if meanings[index] in (*_NAMES, Meaning.CONDITIONS):
            message = _("Is “%(text)s” one cell? Then put it in quotation marks. If it is two, remove the space.")
            return message % {"text": ", ".join(row.cells[index : index + 2])}
    return ""


def _why_nobody(name: str, cells: Cells) -> str:
    """A row without a name that has someone's details is a mistake, and is not passed over."""
    is_a_figure = not any(map(str.isalpha, name))
    if any(map(presence.is_a_total, cells.values() if is_a_figure else [name])) and Meaning.BORN not in cells:
        return _("A total.")
    if presence.is_an_empty_bed(name):
        return _("An empty bed.")
    return "" if name or cells.keys() & _PERSONAL else _("No name.")


def _check_presence(entry: ResidentRecord, filled: Sequence[tuple[Meaning, str]], order: str, today: date) -> None:
    if presence.may_be_no_name(entry.name):
        entry.faults.append(_("“%(name)s” may be no resident. Correct the name, or empty it.") % {"name": entry.name})
    says_gone = [presence.is_marked_as_gone(entry.name)]
    says_here = False
    for meaning, text in filled:
        try:
            if meaning == Meaning.STATUS:
                says_gone.append(presence.status_is_gone(text))
                says_here |= not says_gone[-1]
            elif meaning == Meaning.LEFT:
                says_gone.append(presence.has_left(text, order=order, today=today))
        except ValidationError as error:
            entry.faults += error.messages
    if any(says_gone) and says_here:
        entry.faults.append(_("It says both that they live here and that they have left. Correct one of the two."))
    elif any(says_gone):
        entry.left_out, entry.has_left, entry.faults = _("Has left or died."), True, []


def _check_cells(entry: ResidentRecord, cells: Cells, order: str, today: date) -> None:
    if errors := {meaning: text for meaning, text in cells.items() if _ERROR.search(text)}:
        message = _("%(column)s: “%(text)s” is a spreadsheet's error. Mend that cell.")
        entry.faults += [message % {"column": meaning.label, "text": text} for meaning, text in errors.items()]
        return
    _check(entry, Meaning.NAME, entry.name, Resident, "name")
    _check(entry, Meaning.UNIT, entry.unit, Unit, "name")
    _check(entry, Meaning.ROOM, entry.room, Room, "name")
    _check(entry, Meaning.BED, entry.bed, Place, "name")
    _check(entry, Meaning.REFERENCE, entry.reference, Resident, "reference")
    _check(entry, Meaning.CONDITIONS, entry.conditions, Resident, "conditions")
    if entry.name and not any(map(str.isalpha, entry.name)):
        entry.faults.append(_("“%(text)s” is not a name.") % {"text": entry.name})
    entry.born = _day(entry, Meaning.BORN, cells, order, today)
    entry.admitted = _day(entry, Meaning.ADMITTED, cells, order, today)
    if entry.born and entry.admitted and entry.admitted < entry.born:
        entry.faults.append(_("The admission is before the date of birth."))


def _check(entry: ResidentRecord, meaning: Meaning, text: str, model: type[Model], name: str) -> None:
    column = model._meta.get_field(name)
    assert isinstance(column, CharField)
    if not text and not column.blank:
        entry.faults.append(_("%(column)s is empty.") % {"column": meaning.label})
    elif _EXPONENT.fullmatch(text) or (meaning in _WHERE and _DATE.fullmatch(text)):
        message = _("%(column)s: a spreadsheet has turned it into “%(text)s”. Format the column as text.")
        entry.faults.append(message % {"column": meaning.label, "text": text})
    elif column.max_length and len(text) > column.max_length:
        message = _("%(column)s is over %(most)d characters.")
        entry.faults.append(message % {"column": meaning.label, "most": column.max_length})


def _day(entry: ResidentRecord, meaning: Meaning, cells: Cells, order: str, today: date) -> date | None:
    if (text := cells.get(meaning)) is None:
        return None
    try:
        day = read_date(text, order)
    except ValidationError as error:
        entry.faults.append(f"{meaning.label}: {error.messages[0]}")
        return None
    if not _EARLIEST <= day <= today:
        message = _("%(column)s: “%(text)s” is not from 1900 to today.")
        entry.faults.append(message % {"column": meaning.label, "text": text})
        return None
    return day
