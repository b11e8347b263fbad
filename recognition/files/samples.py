"""Which recordings a researcher has, of whom, showing what: from a folder's layout or from a CSV manifest."""

import csv
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recognition.errors import InputError
from recognition.files import camera_file, colour, frames

COLUMNS = ("path", "person", "expression")
DELIMITERS = ",;\t|"
# Screens and exports know an expression by its name, so the usual other names must not become classes of their own.
SYNONYMS = {
    "angry": "anger",
    "happiness": "happy",
    "sadness": "sad",
    "surprised": "surprise",
    "disgusted": "disgust",
    "fearful": "fear",
    "crying": "sad",
}


@dataclass(frozen=True)
class Sample:
    """One file or one folder of frames."""

    path: Path
    person: str
    expression: str


def list_samples(source: Path) -> list[Sample]:
    try:
        samples = list(_in_folder(source) if source.is_dir() else _in_manifest(source))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is neither a folder nor UTF-8 text. Save a manifest as 'CSV UTF-8'.") from error
    except csv.Error as error:
        raise InputError(f"{source} is not a CSV manifest: {error}.") from error
    if not samples:
        raise InputError(f"{source} has no samples. Give a folder laid out as person/expression/clip, or a manifest.")
    return samples


def label(expression: str) -> str:
    return SYNONYMS.get(_plain(expression), _plain(expression))


def _plain(name: str) -> str:
    """Case and spacing are ignored: 'Ann' and 'ann' as two people would put one face in training and in testing."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _sample(path: Path, person: str, expression: str) -> Sample:
    return Sample(path, _plain(person), label(expression))


def _in_folder(folder: Path) -> Iterator[Sample]:
    for path in sorted([*folder.glob("*/*"), *folder.glob("*/*/*")]):
        person, expression, *clip = parts = path.relative_to(folder).parts
        if path.name == camera_file.NAME or any(part.startswith((".", "__MACOSX")) for part in parts):
            continue
        if clip:
            yield _sample(path, person, expression)
        elif path.suffix.lower() in (*frames.SUFFIXES, *colour.PHOTOS, *colour.VIDEOS):
            raise InputError(f"{path} is in no expression's folder. Lay samples out as person/expression/clip.")


def _in_manifest(manifest: Path) -> Iterator[Sample]:
    first_lines: dict[Path, int] = {}
    for line, cells in _rows(manifest):
        if empty := [column for column in COLUMNS if not cells.get(column)]:
            raise InputError(
                f"{manifest}, line {line}: there is no {' or '.join(empty)}. Fill it in or delete the row."
            )
        path = manifest.parent / cells["path"].replace("\\", "/")
        if (first := first_lines.setdefault(path, line)) != line:
            raise InputError(f"{manifest}, line {line}: {cells['path']} is on line {first} too. Delete one of them.")
        yield _sample(path, cells["person"], cells["expression"])


def _rows(manifest: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and cells of each row below the header. The delimiter is the one that finds a header."""
    lines = manifest.read_text("utf-8-sig").splitlines(keepends=True)
    for delimiter in DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        headers = ([cell.strip().casefold() for cell in row] for row in reader)
        if header := next((names for names in headers if set(COLUMNS) <= set(names)), None):
            break
    else:
        raise InputError(f"{manifest} has no header row with the columns {', '.join(COLUMNS)}.")
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            raise InputError(f"{manifest}, line {reader.line_num} has too many cells. Quote any with {delimiter!r}.")
        if any(cells):
            yield reader.line_num, dict(zip(header, cells, strict=False))
