"""The words with which a list says that a bed is empty, or that someone no longer lives here."""

import re
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.workflows.importing.dates import possible_dates

_EMPTY_BED = re.compile(
    r"((bed|room) )?((vacant|vacancy|empty|free|available|unoccupied|spare|reserved|closed|void|tba|tbc|"
    r"no resident|not in use) ?)+(bed|room)?"
)
_TOTAL = re.compile(r"\b(sub)?totals?\b|^(sum|count)$")
_GONE = "discharged|deceased|died|passed away|moved out"
_GONE_STATUS = re.compile(
    rf"({_GONE}|dead|rip|r i p|left|transferred|inactive|former|former resident|archived)( on)?"
    r"( (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)?"
)
_GONE_BESIDE_A_NAME = re.compile(rf"(?i:\b({_GONE})\b|[(\[-] ?(left|dead|r\.?i\.?p)\b)|(?<=[a-z] )RIP$|[†✝]")
_HERE_STATUS = re.compile(
    r"(current|active|present|permanent|respite|(long|short) (term|stay))( resident| care)?|"
    r"resident|admitted|occupied|in|in house|away|on leave|(in )?hospital"
)
_YES, _NO = {"yes", "y", "x", "true", "1"}, {"no", "n", "false", "0"}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text.casefold()))


def is_an_empty_bed(name: str) -> bool:
    return bool(_EMPTY_BED.fullmatch(_words(name)))


def may_be_no_name(name: str) -> bool:
    """As "Vacant from 3 Jan" or "Respite bed". "Free" and "Spare" are also surnames."""
    return bool(re.search(r"^(vacant|vacancy|empty|unoccupied|reserved|available) | (bed|room)$", _words(name)))


def is_a_total(text: str) -> bool:
    return bool(_TOTAL.search(_words(text)))


def speaks_of_leaving(text: str) -> bool:
    return bool(re.match(rf"\W*({_GONE})\b", text, re.IGNORECASE))


def is_marked_as_gone(name: str) -> bool:
    return bool(_GONE_BESIDE_A_NAME.search(name))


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
