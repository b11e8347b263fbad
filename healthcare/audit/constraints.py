from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.ddl_references import Statement, Table
from django.db.models import BaseConstraint, Model

_TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER %(name)s_{event.lower()} BEFORE {event} ON %(table)s "
        "BEGIN SELECT RAISE(ABORT, 'This table is append-only.'); END"
        for event in ("UPDATE", "DELETE")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION %(name)s() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'This table is append-only.'; END $$",
        "CREATE TRIGGER %(name)s BEFORE UPDATE OR DELETE ON %(table)s FOR EACH ROW EXECUTE FUNCTION %(name)s()",
    ],
}
_DROPS = {
    "sqlite": ["DROP TRIGGER %(name)s_update", "DROP TRIGGER %(name)s_delete"],
    "postgresql": ["DROP TRIGGER %(name)s ON %(table)s"],
}


class AppendOnly(BaseConstraint):
    """Triggers that refuse every UPDATE and DELETE. As a constraint, they outlive SQLite's rebuilding of a table."""

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.extend(self._statements(_TRIGGERS, model, schema_editor))

    create_sql = constraint_sql

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Any new row is valid."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AppendOnly) and self.name == other.name

    @contextmanager
    def lifted(self, model: type[Model], editor: BaseDatabaseSchemaEditor) -> Iterator[None]:
        """For a migration. If that fails, the rollback of its transaction puts the triggers back."""
        for statement in self._statements(_DROPS, model, editor):
            editor.execute(statement)
        yield
        for statement in self._statements(_TRIGGERS, model, editor):
            editor.execute(statement)

    def _statements(
        self, by_vendor: dict[str, list[str]], model: type[Model], editor: BaseDatabaseSchemaEditor
    ) -> list[Statement]:
        return [
            Statement(sql, name=self.name, table=Table(model._meta.db_table, editor.quote_name))
            for sql in by_vendor[editor.connection.vendor]
        ]
