"""Any model's rows, out of and into SQLite or PostgreSQL, in a form that is the same for both."""

import base64
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.functions import Cast

from healthcare.operations.backup.archive import Rows, Table

BATCH_ROWS = 2000
# JSON has these as the databases do. A JSONField travels as its text, which is never parsed.
_AS_THEY_ARE = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)

Model = type[models.Model]


def describe(model: Model) -> Table:
    columns = [str(field.column) for field in _fields(model)]
    return Table(model=model._meta.label_lower, columns=columns, last_id=_last_id(model))


def read(model: Model) -> Iterator[Rows]:
    fields = _fields(model)
    wanted = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    binary = {at: _to_base64 for at, field in enumerate(fields) if isinstance(field, models.BinaryField)}
    rows = model._base_manager.order_by().values_list(*wanted).iterator(BATCH_ROWS)
    while batch := list(islice(rows, BATCH_ROWS)):
        yield _converted(batch, binary)


def loader(model: Model, table: Table) -> Callable[[Rows], None]:
    """A function that inserts a batch of the table's rows."""
    by_column = {field.column: field for field in _fields(model)}
    fields = [_stored_as(by_column[column]) for column in table.columns]
    parsers = {at: _parser(field) for at, field in enumerate(fields) if not isinstance(field, _AS_THEY_ARE)}
    quote = connection.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(map(quote, table.columns))})"

    def load(rows: Rows) -> None:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "sqlite":
                marks = ", ".join(["%s"] * len(fields))
                cursor.executemany(f"INSERT INTO {into} VALUES ({marks})", _converted(rows, parsers))
                return
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in _converted(rows, parsers):
                    copy.write_row(row)

    return load


def continue_ids(model: Model, last_id: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last_id])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last_id])


def _last_id(model: Model) -> int | None:
    if not model._meta.auto_field:
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [table, model._meta.pk.column])
        return cursor.fetchone()[0] or None


def _fields(model: Model) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def _stored_as(field: Any) -> Any:
    return _stored_as(field.target_field) if field.is_relation else field


def _parser(field: Any) -> Callable[[Any], Any]:
    database = connections[DEFAULT_DB_ALIAS]

    def parse(text: str | None) -> Any:
        return field.get_db_prep_save(field.to_python(text), database)

    # Every resident has the same moments, a day of which is kept.
    return lru_cache(10_000)(parse) if isinstance(field, models.DateField) else parse


def _to_base64(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _converted(rows: Rows, by_position: dict[int, Any]) -> Rows:
    if not by_position:
        return rows
    columns: list[Any] = list(zip(*rows, strict=True))
    for at, convert in by_position.items():
        columns[at] = map(convert, columns[at])
    return list(zip(*columns, strict=True))
