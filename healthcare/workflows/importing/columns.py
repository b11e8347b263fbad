"""What each column of a file holds: by its heading, unless the user says otherwise."""

import re
from collections.abc import Sequence

from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Meaning(TextChoices):
    IGNORED = "ignored", _("Ignored")
    NAME = "name", _("Name")
    FIRST_NAME = "first-name", _("First name")
    SURNAME = "surname", _("Surname")
    UNIT = "unit", _("Unit")
    ROOM = "room", _("Room")
    BED = "bed", _("Bed")
    ADMITTED = "admitted", _("Admitted")
    BORN = "born", _("Date of birth")
    REFERENCE = "reference", _("Reference")
    CONDITIONS = "conditions", _("Conditions")
    LEFT = "left", _("Discharged or died")
    STATUS = "status", _("Status")


MAY_REPEAT = (Meaning.IGNORED, Meaning.LEFT, Meaning.STATUS)

_HEADINGS = {
    Meaning.NAME: "name, full name, resident, resident name, resident's name, name of resident",
    Meaning.FIRST_NAME: "first name, first names, given name, forename, forenames",
    Meaning.SURNAME: "last name, family name, surname",
    Meaning.UNIT: "unit, unit name, ward, wing",
    Meaning.ROOM: "room, room number, room no, room nr, room name",
    Meaning.BED: "bed, bed number, bed no, bed nr, bed name, bed letter",
    Meaning.ADMITTED: "admitted, admitted on, admission, admission date, date of admission, date admitted, "
    "admit date, since",
    Meaning.BORN: "born, born on, date of birth, birth date, dob",
    Meaning.REFERENCE: "reference, ref, id, resident id, resident number, resident no",
    Meaning.CONDITIONS: "conditions, condition, conditions that affect the face",
    Meaning.LEFT: "discharged, discharged on, discharge date, date of discharge, date discharged, left, left on, "
    "date left, leaving date, date of leaving, deceased, died, date of death, dod",
    Meaning.STATUS: "status, resident status, active",
}


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


_MEANINGS = {_key(heading): meaning for meaning, headings in _HEADINGS.items() for heading in headings.split(",")}


def meaning_of(heading: str) -> Meaning:
    return _MEANINGS.get(_key(heading), Meaning.IGNORED)


def lacking(meanings: Sequence[Meaning]) -> list[Meaning]:
    """Those without which nobody can be admitted."""
    found = set(meanings)
    if {Meaning.FIRST_NAME, Meaning.SURNAME} <= found:
        found.add(Meaning.NAME)
    return [each for each in (Meaning.NAME, Meaning.UNIT, Meaning.ROOM) if each not in found]


def faults_of(headings: Sequence[str], meanings: Sequence[Meaning]) -> list[str]:
    faults = [
        gettext("No column is marked as %(meaning)s. Say which it is, or add one.") % {"meaning": each.label}
        for each in lacking(meanings)
    ]
    for meaning in dict.fromkeys(meanings):
        if meaning not in MAY_REPEAT and meanings.count(meaning) > 1:
            same = ", ".join(heading for heading, each in zip(headings, meanings, strict=True) if each == meaning)
            faults.append(gettext("Two columns mean the same (%(headings)s). Ignore one.") % {"headings": same})
    return faults
