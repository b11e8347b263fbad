"""A backup as a file: lines of JSON, compressed with zstd.

{"format": "mien-backup", "version": 1, "made_at": ..., "release": ..., "migrations": [...], "authority": ...}
{"model": "home.unit", "columns": ["id", "name"], "last_id": 2}
[[1, "Garden"], [2, "Harbour"]]     any number of these, and then the next table
{"sha256": ...}                     of all the lines before it
"""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import IO, Any, Literal

import zstandard
from pydantic import BaseModel
from pydantic_core import from_json, to_json

FORMAT, VERSION = "mien-backup", 1
MAX_LINE_BYTES = 256 << 20

Rows = Sequence[Sequence[Any]]


class BackupError(Exception):
    """The message says what is wrong, and what to do."""


class Header(BaseModel):
    format: Literal["mien-backup"] = "mien-backup"
    version: int = VERSION
    made_at: datetime
    release: str
    migrations: list[tuple[str, str]]
    """By app and name. They say what shape the tables have."""
    authority: str = ""
    """The certificate that rooms and phones trust, with its key."""


class Table(BaseModel):
    model: str
    columns: list[str]
    last_id: int | None = None
    """The highest id ever given out. The audit log still knows an erased resident by theirs."""


def write(file: IO[bytes], header: Header, content: Iterable[Table | Rows]) -> None:
    digest = hashlib.sha256()
    with zstandard.ZstdCompressor().stream_writer(file, closefd=False) as packed:

        def put(part: object) -> None:
            line = to_json(part) + b"\n"
            digest.update(line)
            packed.write(line)

        put(header)
        for part in content:
            put(part)
        packed.write(_seal(digest.hexdigest()))


def verify(file: IO[bytes]) -> Header:
    """Read it all. What passes is, to the byte, what was written."""
    lines = _lines(file)
    try:
        last = next(lines)
        start = from_json(last)
        if start["format"] != FORMAT:
            raise ValueError
    except (zstandard.ZstdError, ValueError, LookupError, TypeError, StopIteration) as error:
        raise BackupError("This is not a file that `mien backup` made, or its start is damaged.") from error
    if start.get("version") != VERSION:
        raise BackupError(f"This backup needs a newer Mien: {start.get('release')}, which made it, or later.")
    digest, damaged = hashlib.sha256(), BackupError("This backup is damaged or cut short. Use another copy.")
    try:
        for line in lines:
            digest.update(last)
            last = line
    except zstandard.ZstdError as error:
        raise damaged from error
    if last != _seal(digest.hexdigest()):
        raise damaged
    return Header.model_validate(start)


def content(file: IO[bytes]) -> Iterator[Table | Rows]:
    """Of a file that has been verified."""
    for part in map(from_json, _lines(file)):
        if isinstance(part, list):
            yield part
        elif "model" in part:
            yield Table.model_validate(part)


def _seal(sha256: str) -> bytes:
    return to_json({"sha256": sha256}) + b"\n"


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    unpacked: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
    with io.BufferedReader(unpacked, 1 << 20) as text:
        while line := text.readline(MAX_LINE_BYTES):
            yield line
