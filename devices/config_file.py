"""The file that `pair` writes and `run` reads. It holds tokens, so it is its user's alone."""

import os
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import tomli_w

from devices.config import Config, checked
from recognition.errors import InputError
from recognition.files.folders import blaming


def location() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "mien" / "agent.toml"


def load(path: Path) -> Config:
    with blaming(path):
        if not path.exists():
            raise InputError("there is no such file. Run `mien-agent pair URL CODE` first, as this user.")
        if path.stat().st_mode & 0o077:
            raise InputError("it holds tokens, and other users can open it. Run chmod 600 on it.")
        try:
            values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise InputError(str(error)) from error
        return checked(Config, values)


def to_toml(config: Config) -> str:
    return tomli_w.dumps(config.model_dump(mode="json", exclude_defaults=True), multiline_strings=True)


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """A private file, which takes the place of `path` whole if the block ends well."""
    with blaming(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
