"""Lists are typed with accents and without, so the words that an import knows are compared without."""

import re
import unicodedata

_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")  # Of Latin letters alone: in other scripts a mark is a sound.


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
