"""What each column of a file holds: by its heading, unless the user says otherwise."""

import re
from collections.abc import Sequence

from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from healthcare.workflows.importing.spelling import without_accents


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

_ENGLISH = {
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
_GERMAN = {
    Meaning.NAME: "bewohner, bewohnerin, bewohner/in, bewohner/innen, bewohnername, vollständiger name, "
    "vor- und nachname, name und vorname, name/vorname",
    Meaning.FIRST_NAME: "vorname, vornamen",
    Meaning.SURNAME: "nachname, familienname, zuname",
    Meaning.UNIT: "wohnbereich, wb, station, bereich, wohngruppe, abteilung",
    Meaning.ROOM: "zimmer, zimmernummer, zimmer-nr, zi, zi-nr, raum",
    Meaning.BED: "bett, bettnummer, bett-nr, bettplatz",
    Meaning.ADMITTED: "aufgenommen, aufgenommen am, aufnahme, aufnahmedatum, einzug, einzug am, einzugsdatum, "
    "eintritt, eintrittsdatum, seit",
    Meaning.BORN: "geboren, geboren am, geburtsdatum, geb, geb-datum, geb am",
    Meaning.REFERENCE: "referenz, bewohnernummer, bewohner-nr, bewohner-id",
    Meaning.CONDITIONS: "erkrankungen, erkrankungen mit einfluss auf das gesicht",
    Meaning.LEFT: "ausgezogen, ausgezogen am, auszug, auszugsdatum, entlassen, entlassen am, entlassung, "
    "entlassungsdatum, austritt, austrittsdatum, verstorben, verstorben am, sterbedatum, todestag",
    Meaning.STATUS: "bewohnerstatus, aktiv",
}
_FRENCH = {
    Meaning.NAME: "nom, nom complet, nom du résident, nom et prénom, nom prénom, prénom nom, résidente, résident(e)",
    Meaning.FIRST_NAME: "prénom, prénoms",
    Meaning.SURNAME: "nom de famille, nom d'usage",
    Meaning.UNIT: "unité, unité de vie, unité de soins, service, secteur, aile",
    Meaning.ROOM: "chambre, numéro de chambre, n° de chambre, n° chambre, no chambre, ch",
    Meaning.BED: "lit, numéro de lit, n° de lit, n° lit",
    Meaning.ADMITTED: "admis, admis le, admis(e) le, date d'admission, entrée, date d'entrée, depuis",
    Meaning.BORN: "né le, né(e) le, naissance, date de naissance, ddn",
    Meaning.REFERENCE: "identifiant, numéro de dossier, n° de dossier, n° dossier, numéro de résident, n° résident",
    Meaning.CONDITIONS: "affections, affections touchant le visage",
    Meaning.LEFT: "sortie, sorti, sorti le, sorti(e) le, date de sortie, départ, date de départ, décès, "
    "date de décès, date du décès, décédé, décédé(e), décédé le, décédé(e) le",
    Meaning.STATUS: "statut, actif",
}


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", without_accents(heading.casefold()))


_MEANINGS = {
    _key(heading): meaning
    for language in (_ENGLISH, _GERMAN, _FRENCH)
    for meaning, headings in language.items()
    for heading in headings.split(",")
}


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
