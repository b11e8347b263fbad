from dataclasses import dataclass
from typing import IO

from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.models import Unit
from healthcare.operations.backup import archive, rows, schema
from healthcare.operations.backup.archive import BackupError, Header, Table
from healthcare.operations.certificates import AUTHORITY_FILE
from healthcare.residents.models import Resident
from healthcare.site import data_folder
from healthcare.workflows.restored import distrust_the_past


@dataclass(frozen=True)
class Restored:
    header: Header
    rows: int
    consents_held: int


def restore(file: IO[bytes]) -> Restored:
    """In one transaction, so a failure or a power cut leaves the database as it was."""
    _refuse_to_replace_a_home()
    header = archive.verify(file)
    models = schema.models_after(header.migrations)
    # SQLite can change tables only with its checks off, and cannot turn them off inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        schema.rebuild(header.migrations)
        connection.check_constraints()  # This defers every key again: a migration that adds one makes it immediate.
        count = _load(file, models)
        connection.check_constraints()
        if connection.vendor == "postgresql":  # It alters no table while a check of an earlier migration's rows waits.
            connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
        call_command("migrate", verbosity=0)
        held = distrust_the_past()
        audit.record(None, Action.RESTORED, detail=header.made_at.isoformat(" ", "minutes"))
        if header.authority:  # An installation without a home has no room that trusts the one it had.
            data_folder.replace(settings.DATA_DIR / "tls" / AUTHORITY_FILE, header.authority.encode())
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint(TRUNCATE)")
    return Restored(header, count, held)


def _refuse_to_replace_a_home() -> None:
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._base_manager.exists() for model in (User, Unit, Resident)):
        raise BackupError("This database already holds a home. Restore into a new MIEN_DATA_DIR or an empty database.")


def _load(file: IO[bytes], models: dict[str, rows.Model]) -> int:
    count = 0
    for part in archive.content(file):
        if isinstance(part, Table):
            table, load = part, rows.loader(models[part.model], part)
            if table.last_id:
                rows.continue_ids(models[table.model], table.last_id)
            continue
        try:
            load(part)
        except (DataError, IntegrityError) as error:  # SQLite takes text of any length, and PostgreSQL does not.
            cause = str(error).partition("\n")[0]
            raise BackupError(f"The database refuses a row of {table.model}: {cause}.") from error
        count += len(part)
    return count
