"""Dates as people write them. One that could be read two ways is never guessed."""

import re
from contextlib import suppress
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from dateutil import parser
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from healthcare.home.formats import format_date
from healthcare.workflows.importing.spelling import without_accents

_TIME_OF_DAY = re.compile(r"[T ,]+\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)?$", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})\.?")

_OTHER_MONTHS = (
    "januar janner janvier janv",
    "februar fevrier fevr fev",
    "marz maerz mrz mars",
    "avril avr",
    "mai",
    "juni juin",
    "juli juillet juil",
    "aout",
    "septembre",
    "oktober okt octobre",
    "novembre",
    "dezember dez decembre",
)


class _Months(parser.parserinfo):
    """In English, German and French."""

    MONTHS: list[Any] = [
        (*names, *more.split()) for names, more in zip(parser.parserinfo.MONTHS, _OTHER_MONTHS, strict=True)
    ]
    JUMP = [*parser.parserinfo.JUMP, "er", "le"]


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def read_date(text: str, order: str = "") -> date:
    """`order` is what the user says of dates such as 03/04/2026, if anything. A time of day is ignored."""
    meanings = possible_dates(text, order)
    if len(meanings) > 1:
        first, second = sorted(meanings)
        message = _("“%(text)s” could be %(first)s or %(second)s. Say whether the day or the month comes first.")
        raise ValidationError(message % {"text": text, "first": _spelled(first), "second": _spelled(second)})
    if not meanings:
        message = _("“%(text)s” is not a whole date with a four-digit year. Write it like 2026-03-31.")
        if order and possible_dates(text, ""):
            message = _("“%(text)s” does not have the day and month in the order that you chose.")
        raise ValidationError(message % {"text": text})
    return meanings.pop()


def possible_dates(text: str, order: str) -> set[date]:
    text = _TIME_OF_DAY.sub("", text)
    if match := _YEAR_FIRST.fullmatch(text):
        return _if_real(*(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        day_first = set() if order == Order.MONTH_FIRST else _if_real(year, second, first)
        return day_first | (set() if order == Order.DAY_FIRST else _if_real(year, first, second))
    return _with_a_named_month(without_accents(text))


def _with_a_named_month(text: str) -> set[date]:
    """Only a day and a year may be numbers. dateutil fills gaps from a default, so two defaults must agree."""
    if sorted(map(len, re.findall(r"\d+", text))) in ([1, 4], [2, 4]):
        with suppress(ValueError, OverflowError):
            defaults = (datetime.fromisoformat(each) for each in ("2000-01-01", "2004-03-02"))
            one, other = (parser.parse(text, _Months(), default=default, ignoretz=True).date() for default in defaults)
            if one == other:
                return {one}
    return set()


def _if_real(year: int, month: int, day: int) -> set[date]:
    with suppress(ValueError):
        return {date(year, month, day)}
    return set()


def _spelled(day: date) -> str:
    return format_date(day, "j F Y")
