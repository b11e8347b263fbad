"""The one folder that holds an installation's own files: secret key, SQLite database, queue and waiting clips."""

import os
import secrets
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
DATABASE_FILE, MOVED_DATABASE_FILE = "mien.sqlite3", "moved-to-postgresql.sqlite3"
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
    if (folder / MOVED_DATABASE_FILE).exists():
        raise ImproperlyConfigured(
            f"DATABASE_URL is not set, but this home has moved to PostgreSQL. Set it as it is for the server. To go "
            f"back to the old copy, rename {folder / MOVED_DATABASE_FILE} to {DATABASE_FILE}."
        )
    return folder / DATABASE_FILE


def set_database_aside(folder: Path) -> None:
    """Once the home is in PostgreSQL, so that no command works on the old copy. Nothing may have it open."""
    if (folder / DATABASE_FILE).exists() and not (folder / MOVED_DATABASE_FILE).exists():
        with closing(sqlite3.connect(folder / DATABASE_FILE)) as old, suppress(sqlite3.Error):
            old.execute("PRAGMA journal_mode=DELETE")  # Its log goes into the one file.
        (folder / DATABASE_FILE).rename(folder / MOVED_DATABASE_FILE)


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
