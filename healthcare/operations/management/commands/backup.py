import signal
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import OperationalError, connection

from healthcare.operations.management import MienCommand
from healthcare.operations.processes import STOP_SIGNALS
from healthcare.site import data_folder


class Command(MienCommand):
    help = "Write the whole home to one file, while Mien runs. It holds names and resting faces, but never a clip."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, or - for standard output")

    def handle(self, *, file: Path, **options: Any) -> None:
        from healthcare.audit import services as audit
        from healthcare.audit.models import Action
        from healthcare.operations.backup.archive import BackupError

        for stop in STOP_SIGNALS:  # So that the unfinished file is deleted.
            if signal.getsignal(stop) is not signal.SIG_IGN:  # As under nohup.
                signal.signal(stop, lambda *_: sys.exit("No backup was made. It was interrupted."))
        try:
            self._write(file)
        except (BackupError, OperationalError) as error:
            raise CommandError(f"No backup was made. {error}") from error
        except OSError as error:
            raise CommandError(f"No backup was made. {file}: {error.strerror}.") from error
        # Last, so that the doctor counts no backup that failed, and a database that is full can still be saved.
        audit.record(None, Action.BACKED_UP)

    def _write(self, file: Path) -> None:
        from healthcare.operations.backup.making import back_up

        if str(file) == "-":
            if sys.stdout.isatty():
                raise CommandError("Standard output is a terminal. Redirect it, and give `docker compose exec` -T.")
            back_up(sys.stdout.buffer)
            return
        if file.exists():
            raise CommandError(f"{file} exists already. Give a new name.")
        with data_folder.new_file(file, replacing=True) as new:  # A USB stick's file system has no links.
            back_up(new)
        self.stdout.write(
            f"Wrote {file}, {file.stat().st_size:,} bytes, from the {connection.display_name} database "
            f"{connection.settings_dict['NAME']}. It is not encrypted: keep it secret."
        )
