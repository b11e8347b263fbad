"""`python -m harness.catalogues [NEW_LANGUAGE]` brings each catalogue up to date with the source. It needs gettext."""

import ast
import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import polib

from healthcare.site.catalogues import SOURCES

ROOT = Path(__file__).parents[1]


def marked() -> list[polib.POEntry]:
    """Every string that the source marks, with the files that have it."""
    with TemporaryDirectory() as copy:  # Django writes a file beside each template.
        for folder in ("healthcare", "templates"):
            shutil.copytree(ROOT / folder, Path(copy, folder), ignore=shutil.ignore_patterns("__pycache__", "locale"))
        for module in Path(copy).rglob("*.py"):
            _expose_f_strings(module)
        Path(copy, "locale").mkdir()
        command = [sys.executable, "-m", "django", "makemessages", "-l", "xx", "-v", "0", "--add-location", "file"]
        environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        subprocess.run(command, cwd=copy, env=environment, check=True)
        return list(polib.pofile(f"{copy}/locale/xx/LC_MESSAGES/django.po"))


def _expose_f_strings(module: Path) -> None:
    """Before version 0.23, xgettext passes over a string that is marked inside an f-string."""
    source = module.read_text()
    if re.search(r"\{.*(_|gettext\w*)\('", source):
        inside = [ast.unparse(node.value) for node in ast.walk(ast.parse(source)) if type(node) is ast.FormattedValue]
        module.write_text("\n".join([source, *inside, ""]))


def key(entry: polib.POEntry) -> tuple[str, str, str]:
    return entry.msgid, entry.msgctxt or "", entry.msgid_plural


def read(path: Path) -> polib.POFile:
    return polib.pofile(str(path), wrapwidth=0)


def update(path: Path, wanted: list[polib.POEntry]) -> list[polib.POEntry]:
    """Gives those that still need translating. Entries are sorted and name no file, so moving code changes nothing."""
    catalogue = read(path) if path.exists() else _new(path.stem)
    known = {key(entry): entry for entry in catalogue}
    forms = int(catalogue.metadata["Plural-Forms"].removeprefix("nplurals=").partition(";")[0])
    catalogue.clear()
    lacking = []
    for found in sorted(wanted, key=key):
        entry = deepcopy(found)
        entry.occurrences = []
        if old := known.get(key(entry)):
            entry.msgstr, entry.msgstr_plural, entry.tcomment = old.msgstr, old.msgstr_plural, old.tcomment
            entry.flags += ["fuzzy"] * old.fuzzy
        elif entry.msgid_plural:
            entry.msgstr_plural = dict.fromkeys(range(forms), "")
        catalogue.append(entry)
        if not entry.translated():
            lacking.append(found)
    catalogue.save(str(path))
    return lacking


def _new(language: str) -> polib.POFile:
    djangos = Path(django.__file__).parent / "conf/locale" / language / "LC_MESSAGES/django.po"
    if not djangos.exists():
        sys.exit(f"Django has no language {language}. Give a code such as nl or pt_BR.")
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = "Say here who translated this, and who checked it."
    catalogue.metadata = {
        "Language": language,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": read(djangos).metadata["Plural-Forms"],
    }
    return catalogue


def main() -> None:
    wanted = marked()
    for path in sorted({*SOURCES.glob("*.po"), *(SOURCES / f"{language}.po" for language in sys.argv[1:])}):
        lacking = update(path, wanted)
        for entry in lacking:
            print(f"{entry.occurrences[0][0]}: {entry.msgid!r}")
        print(f"{path.relative_to(ROOT)}: {len(wanted)} strings, {len(lacking)} to translate")


if __name__ == "__main__":
    main()
