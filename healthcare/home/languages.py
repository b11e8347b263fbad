"""Which languages there are, and keeping them out of what is stored."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.utils import translation

_PLACEHOLDER = re.compile(r"%\((\w+)\)[sd]")


def offered() -> dict[str, str]:
    """By code, each named in its own words, so that someone who cannot read the page can still find theirs."""
    return {code: translation.get_language_info(code.partition("-")[0])["name_local"].title() for code in _codes()}


def first_offered(*wishes: str) -> str:
    """English, if none of them is."""
    codes = _codes()
    return next((code for code in wishes if code in codes), settings.LANGUAGE_CODE)


def in_english() -> translation.override:
    """Around the wording of anything that is stored. `translated` puts it into its reader's language."""
    return translation.override(settings.LANGUAGE_CODE)


def translated(stored: str, messages: Iterable[object]) -> str:
    """`stored` is one of these marked strings, in English and filled in. Anything else is left as it is."""
    with in_english():
        originals = [str(message) for message in messages]
    for original in originals:
        parts = enumerate(_PLACEHOLDER.split(original))
        pattern = "".join(f"(?P<{part}>.+?)" if index % 2 else re.escape(part) for index, part in parts)
        if match := re.fullmatch(pattern, stored):
            return _filled(translation.gettext(original), match.groupdict())
    return stored


def _filled(message: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], message)


def _codes() -> list[str]:
    return [code for code, _name in settings.LANGUAGES]
