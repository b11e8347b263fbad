"""The whole report: who is in it, a chapter for each of them, and its limits."""

import json
from collections.abc import Callable
from datetime import date
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from healthcare.exports import about
from healthcare.exports.report import fonts
from healthcare.exports.report.chapter import Chapter, figures, span_in_words
from healthcare.exports.report.fonts import own_words
from healthcare.exports.selection import Selection
from healthcare.residents.models import Stay


def render(selection: Selection, compare_at: date | None, compare_days: int, advance: Callable[[int], None]) -> bytes:
    return typeset("report.typ", contents(selection, compare_at, compare_days, advance))


def typeset(template: str, data: dict[str, Any]) -> bytes:
    """The template prints the data's `warning`, which names any character that no font has."""
    while True:  # Each round replaces at least one character with ASCII, which Typst's own fonts have.
        try:
            return fonts.typeset(template, data)
        except fonts.MissingCharactersError as error:
            if error.characters.isdisjoint(json.dumps(data, ensure_ascii=False)):
                raise
            data = _with_numbers_for(error.characters, data)


def contents(
    selection: Selection, compare_at: date | None, compare_days: int, advance: Callable[[int], None]
) -> dict[str, Any]:
    """Everything that `report.typ` prints."""
    chapters = []
    for stay in _along_the_corridor(selection):
        chapter = Chapter(selection, stay)
        chapters.append(chapter.as_data(compare_at, compare_days))
        advance(chapter.rows)
    home = selection.home
    return {
        "language": (get_language() or "en").partition("-")[0],
        "title": _("Report for a care review"),
        "home": own_words(home.name),
        "days": span_in_words(selection.first, selection.last),
        "simulated": _("Simulated home. No real person is shown.") if home.simulated else "",
        "warning": "",
        "footer": _("Confidential. Mien sees expression, not feeling, and diagnoses nothing."),
        "coverage": _("Coverage"),
        "unit": _overview(selection) if selection.unit else None,
        "chapters": chapters,
        "about": {
            "title": _("About this report"),
            "facts": [(name, own_words(fact)) for name, fact in about.facts(selection).items()],
            "limits": about.limits(selection),
        },
    }


def _along_the_corridor(selection: Selection) -> list[Stay]:
    return sorted(selection.stays, key=lambda stay: (len(stay.room.name), stay.room.name))


def _overview(selection: Selection) -> dict[str, Any]:
    rows = [
        [
            own_words(stay.resident.name),
            own_words(stay.room.name_with_bed(stay.bed)),
            *figures(selection.total_of(stay.resident)).values(),
        ]
        for stay in _along_the_corridor(selection)
    ]
    heads = [_("Resident"), _("Room"), *figures(selection.total)]
    return {"name": own_words(str(selection.unit)), "table": {"heads": heads, "rows": rows}}


def _with_numbers_for(characters: set[str], data: dict[str, Any]) -> dict[str, Any]:
    warning = _(
        "The server has no font for some characters in this report, so each is shown by its number, such as "
        "[U+%(example)04X]. For letters, ask the administrator to install %(packages)s."
    ) % {"example": ord(min(characters)), "packages": fonts.PACKAGES}
    numbers = {ord(character): f"[U+{ord(character):04X}]" for character in characters}
    replaced: dict[str, Any] = json.loads(
        json.dumps(data | {"warning": warning}, ensure_ascii=False).translate(numbers)
    )
    return replaced
