"""Every language has every string. `make catalogues` lists what a change has left to translate."""

import gettext
import re
from collections import Counter

import pytest
from polib import POEntry

from harness import catalogues
from healthcare.home.formats import DAY_PATTERNS
from healthcare.site.catalogues import SOURCES, compiled
from tests import needs

LANGUAGES = sorted(path.stem for path in SOURCES.glob("*.po"))
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?\d*[sdX%]|%|\{\w*\}|</?\w+>|[<>\"]")


@pytest.fixture(scope="module")
def marked():
    needs.program("xgettext")
    return {catalogues.key(entry) for entry in catalogues.marked()}


def is_broken(original, translation):
    """Templates do not escape a translation, so markup and straight quotation marks count as placeholders."""
    return set(PLACEHOLDER.findall(original)) != set(PLACEHOLDER.findall(translation))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_string_is_missing_or_stale(marked, language):
    entries = catalogues.read(SOURCES / f"{language}.po")
    keys = Counter(map(catalogues.key, entries))
    assert len(marked) > 1000
    assert {
        "missing": sorted(marked - set(keys)),
        "stale": sorted(keys - Counter(marked)),
        "untranslated": [entry.msgid for entry in entries if not entry.translated()],
    } == {"missing": [], "stale": [], "untranslated": []}


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_placeholder_is_broken(language):
    broken = [
        translation
        for entry in catalogues.read(SOURCES / f"{language}.po").translated_entries()
        for index, translation in (entry.msgstr_plural or {0: entry.msgstr}).items()
        if is_broken(entry.msgid_plural or entry.msgid, translation) and (index or is_broken(entry.msgid, translation))
    ]
    assert broken == []


@pytest.mark.parametrize(
    "translation", ["Zimmer", "%(zimmer)s", "%(room)d", "%(room)s 5 %", "<b>%(room)s", '"%(room)s"']
)
def test_a_broken_placeholder_is_noticed(translation):
    assert (is_broken("Room %(room)s", "Zimmer %(room)s"), is_broken("Room %(room)s", translation)) == (False, True)


def test_a_date_that_names_its_month_has_a_pattern_that_is_translated():
    use = re.compile(r"""(?:\|date:|\{% now |format_date\(.*, )["']([^"']*[FMN][^"']*)["']""")
    files = [*(catalogues.ROOT / "templates").rglob("*.html"), *(catalogues.ROOT / "healthcare").rglob("*.py")]
    days = {re.sub(r",? H:i(:s)?$", "", pattern) for path in files for pattern in use.findall(path.read_text())}
    assert {"j F Y"} <= days <= set(DAY_PATTERNS)


@pytest.mark.parametrize("may_write", [True, False])
def test_a_catalogue_is_compiled_again_when_it_changes(tmp_path, may_write):
    if not may_write:
        (tmp_path / "compiled").touch()  # Root may write to a folder that is read-only.
    for word in ("Kamer", "Zaal"):
        (tmp_path / "nl.po").write_text(f'msgid "Room"\nmsgstr "{word}"\n')
        with (compiled(tmp_path) / "nl/LC_MESSAGES/django.mo").open("rb") as file:
            assert gettext.GNUTranslations(file).gettext("Room") == word


def test_a_new_language_is_one_file_and_an_update_keeps_what_is_translated(tmp_path):
    room, bed, chair = (POEntry(msgid=word) for word in ("Room", "Bed", "Chair"))
    path = tmp_path / "nl.po"
    assert catalogues.update(path, [room, bed]) == [bed, room]
    path.write_text(path.read_text().replace('"Room"\nmsgstr ""', '"Room"\nmsgstr "Kamer"'))
    assert catalogues.update(path, [room, chair]) == [chair]
    assert [(entry.msgid, entry.msgstr) for entry in catalogues.read(path)] == [("Chair", ""), ("Room", "Kamer")]
