"""The one folder that holds an installation's own files: secret key, SQLite database, queue and waiting clips."""

import os
import secrets
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import UUID

from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
DATABASE_FILE, MOVED_FILE = "mien.sqlite3", "moved-to-postgresql"
RESERVE_FILE, RESERVE_BYTES = "reserve", 2 << 20
DRAFT_SUFFIX, ABANDONED_AFTER_S = ".mien-unfinished", 600


def location() -> Path:
    if chosen := os.environ.get("MIEN_DATA_DIR"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "mien"


def create(folder: Path) -> None:
    """Make the folder and its secret key, for this user alone. Safe to repeat, and to run in several processes."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_once(folder / SECRET_KEY_FILE, secrets.token_urlsafe(50))


def database(folder: Path) -> Path:
    """For a process that was given no DATABASE_URL."""
    if (folder / MOVED_FILE).exists():
        raise ImproperlyConfigured(
            "DATABASE_URL is not set, but this home has moved to PostgreSQL. Set it as it is for the server. "
            f"To use SQLite here again, delete {folder / MOVED_FILE}."
        )
    return folder / DATABASE_FILE


def note_move(folder: Path, home: UUID) -> None:
    """This home is in PostgreSQL. If the SQLite file holds the same one, no command may work on that copy."""
    if (old := folder / DATABASE_FILE).exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(old)) as copy:
            if copy.execute("SELECT 1 FROM home_home WHERE uuid = ?", [home.hex]).fetchone():
                write_once(folder / MOVED_FILE, "While this file is here, every command needs DATABASE_URL.\n")


def keep_room_to_start(folder: Path) -> None:
    """On a full disk Mien must still start, to say so. A file holds the room that it needs for that."""
    reserve = folder / RESERVE_FILE
    if (free := shutil.disk_usage(folder).free) < RESERVE_BYTES:
        reserve.unlink(missing_ok=True)
    elif free > 10 * RESERVE_BYTES and not reserve.exists():
        reserve.write_bytes(os.urandom(RESERVE_BYTES))


def make_private(database: Path) -> None:
    """An SQLite file that is there already, with its logs. One that is another user's is left to them."""
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            Path(f"{database}{suffix}").chmod(0o600)


def write_once(path: Path, text: str, *, mode: int = 0o600) -> None:
    if not path.exists():
        with suppress(FileExistsError), new_file(path, mode=mode) as file:
            file.write(text.encode())


def replace(path: Path, content: bytes) -> Path:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with new_file(path, replacing=True) as file:
        file.write(content)
    return path


@contextmanager
def new_file(path: Path, *, mode: int = 0o600, replacing: bool = False) -> Iterator[IO[bytes]]:
    """It appears whole and synced, or not at all. Unless `replacing`, racing processes agree on the first."""
    _delete_abandoned_drafts(path.parent)
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, f"{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if mode != 0o600:
            Path(draft).chmod(mode)
        (os.replace if replacing else os.link)(draft, path)
        sync(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def _delete_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed."""
    for draft in folder.glob(f"*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_S:
                draft.unlink()


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def secret_key(folder: Path) -> str:
    """Empty until the folder is created. Django refuses to sign anything with an empty key."""
    path = folder / SECRET_KEY_FILE
    return path.read_text().strip() if path.is_file() else ""
