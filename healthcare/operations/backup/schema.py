"""The tables as a set of migrations leaves them, which may be fewer than this release has."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from healthcare.operations.backup.archive import BackupError
from healthcare.operations.backup.rows import Model

Migrations = Collection[tuple[str, str]]


def applied() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def models_after(migrations: Migrations) -> dict[str, Model]:
    """Every model that has a table, by label, whichever app it is of."""
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise BackupError(f"These tables need a newer Mien, which has the migration {'.'.join(unknown[0])}.")
    every = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in every if model._meta.managed and not model._meta.proxy}


def rebuild(migrations: Migrations) -> None:
    """Drop Mien's tables, and make them anew, empty. `migrate` itself would put rows into Django's own."""
    old: list[Model] = [*models_after(applied()).values(), MigrationRecorder.Migration]
    with connection.schema_editor() as editor:
        for table in {model._meta.db_table for model in old} & set(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(each, backwards) for each, backwards in everything if (each.app_label, each.name) in migrations]
    executor.migrate(list(migrations), plan)
    with connection.cursor() as cursor:
        for model in models_after(migrations).values():  # What a migration has put there is in the backup too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
