"""Setting text with this machine's fonts, and never printing a box where one lacks a character."""

import json
import re
import unicodedata
from collections import Counter
from importlib.resources import files
from typing import Any, Final

PACKAGES = "fonts-noto-core fonts-noto-cjk"
"""Debian's names for fonts that cover the scripts in living use."""

_SAMPLES = {
    "Arabic": "نور",
    "Bengali": "নূর",
    "Chinese": "李",
    "Devanagari": "नूर",
    "Ethiopic": "ኑር",
    "Hebrew": "נור",
    "Japanese": "さくら",
    "Korean": "민수",
    "Tamil": "நூர்",
    "Thai": "นูร์",
}
_FIRST = "Noto Sans"
_PREFERRED = ("Noto Sans CJK SC", "Liberation Sans", "Arial", "DejaVu Sans", "Libertinus Serif")
_UNSHAPED = "New Computer Modern"
"""It comes with Typst and has Devanagari letters, but not the rules that join them, so it would misspell a name."""
# PDF/A forbids the box that stands for a missing character, so Typst names each one instead of printing it.
_STANDARD: Final = "a-2b"
_COMPLAINT = re.compile(r'the text `"(.+?)"` (?:could not be displayed|contains the disallowed)')
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")


class MissingCharactersError(Exception):
    def __init__(self, characters: set[str]) -> None:
        super().__init__(f"No font has {len(characters)} of the characters. Install {PACKAGES}.")
        self.characters = characters


def typeset(template: str, data: Any) -> bytes:
    """The data reaches Typst as JSON, so that nobody's words can be taken for markup."""
    import typst  # 80 MB, which only the worker that makes exports should load.

    fonts = typst.Fonts()
    families = [family for family in fonts.families() if not family.startswith(_UNSHAPED)]
    inputs = {
        "data": json.dumps(data),
        "fonts": json.dumps(_in_order_for(json.dumps(data, ensure_ascii=False), families)),
    }
    try:
        source = str(files(__package__) / template)
        return typst.compile(source, font_paths=fonts, sys_inputs=inputs, pdf_standards=[_STANDARD])
    except typst.TypstError as error:
        named = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), "".join(_COMPLAINT.findall(error.diagnostic)))
        if missing := {character for character in named if not character.isascii()}:
            raise MissingCharactersError(missing) from None
        raise


def missing_scripts() -> list[str]:
    """Those, of ten widely used ones, in which a report made here could not print a name."""
    try:
        typeset("samples.typ", list(_SAMPLES.values()))
    except MissingCharactersError as error:
        return [script for script, sample in _SAMPLES.items() if not error.characters.isdisjoint(sample)]
    return []


def own_words(text: str) -> str:
    """On one line, and in its own direction: an Arabic name must not turn the words around it."""
    return f"\N{FIRST STRONG ISOLATE}{_BLANKS.sub(' ', text).strip()}\N{POP DIRECTIONAL ISOLATE}"


def own_lines(text: str) -> str:
    """Staff's lines stay apart: joined, "Paracetamol stopped" and "Codeine 15 mg" say something else."""
    return "\n".join(own_words(line) for line in text.splitlines() if line.strip())


def _in_order_for(text: str, families: list[str]) -> list[str]:
    """A script's own font comes before others that have its letters: Grantha's has Tamil's, but misspells with them."""
    names = Counter({unicodedata.name(each, ""): count for each, count in Counter(text).items() if not each.isascii()})

    def preference(family: str) -> tuple[bool, int, int, bool, str]:
        script = re.fullmatch(r"Noto (?:Sans|Serif) (.+)", family)
        letters = sum(count for name, count in names.items() if script and name.startswith(f"{script[1].upper()} "))
        rank = _PREFERRED.index(family) if family in _PREFERRED else len(_PREFERRED)
        return family != _FIRST, -letters, rank, not family.startswith(_FIRST), family

    return sorted(families, key=preference)
