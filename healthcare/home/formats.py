"""Dates and numbers as the reader's language writes them. The source gives a date's pattern as English has it."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache

from django.utils import dateformat  # noqa: TID251
from django.utils.formats import get_format
from django.utils.translation import get_language, gettext, pgettext_lazy

DAY_PATTERNS = {
    # Translators: The letters are those of Django's `date` filter. This is Monday 31 March 2027.
    "l j F Y": pgettext_lazy("date pattern", "l j F Y"),
    "l j F": pgettext_lazy("date pattern", "l j F"),
    "j F Y": pgettext_lazy("date pattern", "j F Y"),
    "j F": pgettext_lazy("date pattern", "j F"),
    "F Y": pgettext_lazy("date pattern", "F Y"),
    "D j M Y": pgettext_lazy("date pattern", "D j M Y"),
    "D j M": pgettext_lazy("date pattern", "D j M"),
    "j M Y": pgettext_lazy("date pattern", "j M Y"),
    "j M": pgettext_lazy("date pattern", "j M"),
    "M Y": pgettext_lazy("date pattern", "M Y"),
}
"""A time of day may follow any of them. It is on the 24-hour clock in every language."""
_DAY = re.compile("|".join(sorted(DAY_PATTERNS, key=len, reverse=True)))
_LEAP_YEAR = 2000


def format_date(day: date, pattern: str) -> str:
    return dateformat.format(day, local_pattern(pattern))


def short_days(days: Iterable[date]) -> list[str]:
    """As "j M", for a year of them at a time."""
    language = get_language()
    return [_short_day(day.month, day.day, language) for day in days]


def local_pattern(pattern: str) -> str:
    return _local_pattern(pattern, get_language())


def decimal(digits: str) -> str:
    """For a number that Python has formatted."""
    return digits.replace(".", get_format("DECIMAL_SEPARATOR"))


def with_percent_sign(digits: object) -> str:
    return _percent_pattern(get_language()) % {"percent": digits}


@cache
def _short_day(month: int, day: int, language: str | None) -> str:
    return format_date(date(_LEAP_YEAR, month, day), "j M")


@cache
def _local_pattern(pattern: str, language: str | None) -> str:
    return _DAY.sub(lambda match: str(DAY_PATTERNS[match[0]]), pattern)


@cache  # A year's tables ask thousands of times.
def _percent_pattern(language: str | None) -> str:
    return gettext("%(percent)s%%")
