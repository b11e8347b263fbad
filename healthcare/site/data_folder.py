"""The one folder that holds an installation's own files: secret key, SQLite database, queue and waiting clips."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

SECRET_KEY_FILE = "secret-key"


def location() -> Path:
    if chosen := os.environ.get("MIEN_DATA_DIR"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "mien"


def create(folder: Path) -> None:
    """Make the folder and its secret key, for this user alone. Safe to repeat, and to run in several processes."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if secret_key(folder):
        return
    with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole and never replaces a file, so racing processes agree on one key.
        with suppress(FileExistsError):
            (folder / SECRET_KEY_FILE).hardlink_to(draft.name)


def secret_key(folder: Path) -> str:
    """Empty until the folder is created. Django refuses to sign anything with an empty key."""
    path = folder / SECRET_KEY_FILE
    return path.read_text().strip() if path.is_file() else ""
