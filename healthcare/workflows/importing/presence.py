"""The words with which a list says that a bed is empty, or that someone no longer lives here."""

import re
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.workflows.importing.dates import possible_dates
from healthcare.workflows.importing.spelling import without_accents

# Each has English, then German, then French, without accents.
_EMPTY_BED = re.compile(
    r"((bed|room) )?((vacant|vacancy|empty|free|available|unoccupied|spare|reserved|closed|void|tba|tbc|"
    r"no resident|not in use) ?)+(bed|room)?|"
    r"((bett|zimmer|platz) )?(frei|leer|unbelegt|nicht belegt|reserviert|gesperrt|leerstand|kein bewohner)|"
    r"(freies|leeres) (bett|zimmer)|freier platz|"
    r"((lit|chambre|place) )?(libre|vide|vacante?|disponible|inoccupee?|non occupee?|reservee?|fermee?|aucun resident)"
)
_MAY_BE_NO_NAME = re.compile(
    r"^(vacant|vacancy|empty|unoccupied|reserved|available) | (bed|room)$|"
    r"^(unbelegt|nicht belegt|reserviert|gesperrt) |^(frei|leer) (ab|seit|bis)\b|( |pflege|kurzzeit|gaste)bett$|"
    r"^(lit|chambre|inoccupee?|reservee?|disponible) |^(libre|vide) (a|au|le|des|depuis|jusqu)\b"
)
_TOTAL = re.compile(r"\b(sub)?totals?\b|^(sum|count)$|\b((gesamt|zwischen)?summe|(ins)?gesamt)\b|^(anzahl|totaux)$")
_GONE = "discharged|deceased|died|passed away|moved out|(ver|ge)storben|entlassen|ausgezogen|ausgetreten|decedee?"
_GONE_STATUS = re.compile(
    rf"({_GONE}|dead|rip|r i p|left|transferred|inactive|former|former resident|archived|"
    r"verlegt|inaktiv|ehemalig|archiviert|"
    r"deces|dcd|sortie?|partie?|transferee?|inactif|ancien resident|archivee?)( e)?( on| am| le)?"
    r"( (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mai|okt|dez|fev|avr|jui|aou)[a-z]*)?"
)
_GONE_BESIDE_A_NAME = re.compile(
    rf"(?i:\b({_GONE})\b|[(\[-] ?(left|dead|r\.?i\.?p|verst|dcd|deces|sortie?|partie?)\b)|(?<=[a-z] )(RIP|DCD)$|[†✝]"
)
_HERE_STATUS = re.compile(
    r"(current|active|present|permanent|respite|(long|short) (term|stay))( resident| care)?|"
    r"resident|admitted|occupied|in|in house|away|on leave|(in )?hospital|"
    r"aktuell|aktiv|anwesend|abwesend|aufgenommen|belegt|bewohner(in)?|(voll)?stationar|"
    r"(im )?(krankenhaus|spital|urlaub)|(dauer|kurzzeit|langzeit|verhinderungs)pflege|"
    r"(actuel(le)?|actif|presente?|absente?|admise?|residente?|occupee?|hospitalisee?)( e)?|"
    r"(hebergement|accueil|sejour) (permanent|temporaire)"
)
_YES = {"yes", "y", "x", "true", "1", "ja", "j", "wahr", "oui", "vrai"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", without_accents(text.casefold())))


def is_an_empty_bed(name: str) -> bool:
    return bool(_EMPTY_BED.fullmatch(_words(name)))


def may_be_no_name(name: str) -> bool:
    """As "Vacant from 3 Jan" or "Respite bed". "Free", "Frei" and "Zimmer" are also surnames."""
    return bool(_MAY_BE_NO_NAME.search(_words(name)))


def is_a_total(text: str) -> bool:
    return bool(_TOTAL.search(_words(text)))


def speaks_of_leaving(text: str) -> bool:
    return bool(re.match(rf"\W*({_GONE}|deces|sorti)\b", without_accents(text), re.IGNORECASE))


def is_marked_as_gone(name: str) -> bool:
    return bool(_GONE_BESIDE_A_NAME.search(without_accents(name)))


def status_is_gone(status: str) -> bool:
    """Raises `ValidationError` for a status that could mean either."""
    words = _words(status)
    if _GONE_STATUS.fullmatch(words) or is_an_empty_bed(status):
        return True
    if _HERE_STATUS.fullmatch(words):
        return False
    message = _("“%(text)s” does not say whether they live here. Write Current or Discharged, or ignore the column.")
    raise ValidationError(message % {"text": status})


def has_left(text: str, *, order: str, today: date) -> bool:
    """From a yes, a no, or the date of leaving, which may be still to come. Raises `ValidationError`."""
    if text.casefold() in _YES | _NO:
        return text.casefold() in _YES
    if _GONE_STATUS.fullmatch(_words(text)):
        return True
    answers = {day <= today for day in possible_dates(text, order)}
    if len(answers) != 1:
        message = _("“%(text)s” does not say whether they have left. Write Yes, No, or a date like 2026-03-31.")
        raise ValidationError(message % {"text": text})
    return answers.pop()
