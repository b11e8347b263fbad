"""The files that a path stands for, in order."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recognition.errors import InputError


def frame_files(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The file itself, or those in the folder that have one of the suffixes. There is at least one."""
    with blaming(path):
        if path.is_file():
            return [path]
        if not path.is_dir():
            raise InputError("it is not a file or a folder." if path.exists() else "there is no such file or folder.")
        # Hidden files include the "._00.png" that macOS leaves beside "00.png".
        files = [
            file
            for file in path.iterdir()
            if file.suffix.lower() in suffixes and not file.name.startswith(".") and file.is_file()
        ]
        if not files:
            raise InputError(f"it has no frames ({', '.join(suffixes)}). Folders inside it are not searched.")
    return sorted(files, key=_as_people_count)


def _as_people_count(path: Path) -> tuple[list[int | str], str]:
    """A sort key that puts `2.png` before `10.png`."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name the path in whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
