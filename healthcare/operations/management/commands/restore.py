import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import DatabaseError

from healthcare.operations import serve
from healthcare.operations.management import MienCommand
from healthcare.operations.processes import StartError


class Command(MienCommand):
    help = "Fill an empty SQLite or PostgreSQL database from a backup. Mien does nothing until it is reviewed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="that `mien backup` made, or - for standard input")

    def handle(self, *, file: Path, **options: Any) -> str:
        from healthcare.operations.backup.archive import BackupError
        from healthcare.operations.backup.restoring import restore

        try:
            with serve.sole_use_of(settings.DATA_DIR), _opened(file) as backup:
                restored = restore(backup)
                serve.leave_sqlite_behind()
        except (BackupError, StartError, DatabaseError) as error:
            raise CommandError(f"Nothing was restored. {error}") from error
        except OSError as error:
            raise CommandError(f"Nothing was restored. {error.filename or file}: {error.strerror}.") from error
        return (
            f"Restored the backup of {restored.header.made_at:%Y-%m-%d %H:%M} UTC: {restored.rows:,} rows.\n"
            f"Consents to review: {restored.consents_held}. Mien is not watching, and sends nothing.\n"
            "Start Mien, sign in as an administrator, and review the phones, sensors, staff and consents."
        )


@contextmanager
def _opened(file: Path) -> Iterator[IO[bytes]]:
    """A backup is read twice, first to check it, so what comes down a pipe is kept for the while."""
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as given:
        if given.seekable():
            yield given
            return
        with TemporaryFile(dir=settings.DATA_DIR) as copy:
            shutil.copyfileobj(given, copy)
            yield copy
