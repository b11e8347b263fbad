from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import IO

from django.conf import settings
from django.db import connection
from django.utils import timezone

from healthcare.operations.backup import archive, rows, schema
from healthcare.operations.backup.archive import BackupError, Header, Rows, Table
from healthcare.operations.certificates import AUTHORITY_FILE

LEFT_OUT = {
    # A restore must not bring back a way in that was since used or revoked.
    "sessions.session",
    "accounts.link",
    "accounts.personaltoken",
    "accounts.submission",
    # Their files are not in a backup.
    "ingest.upload",
    "ingest.receipt",
    "exports.job",
    "exports.job_covers",
    # Kept for minutes: faces of a calibration under way, and whatever was typed as a user name.
    "residents.sample",
    "axes.accessattempt",
    "axes.accessattemptexpiration",
    # Kept for a day, which a backup would outlast.
    "residents.earlierrestingface",
}
"""The rows of every other table are kept, so a new table needs no mention here."""


def back_up(file: IO[bytes]) -> None:
    migrations = schema.applied()
    models = schema.models_after(migrations)
    if "home.home" not in models or not models["home.home"]._default_manager.exists():
        raise BackupError("The database holds no home. Check that MIEN_DATA_DIR and DATABASE_URL are the server's.")
    authority = settings.DATA_DIR / "tls" / AUTHORITY_FILE
    header = Header(
        made_at=timezone.now(),
        release=version("mien"),
        migrations=migrations,
        authority=authority.read_text() if authority.exists() else "",
    )
    with _snapshot():
        archive.write(file, header, _content(models))
    file.flush()


def _content(models: dict[str, rows.Model]) -> Iterator[Table | Rows]:
    for label, model in models.items():
        yield rows.describe(model)
        if label not in LEFT_OUT:
            yield from rows.read(model)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table as of one moment, holding up no writer. Django's own transactions take SQLite's write lock."""
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
    try:
        yield
    finally:
        connection.rollback()
