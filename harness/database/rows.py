from collections.abc import Collection
from typing import Any

from django.apps import apps

Rows = dict[str, dict[Any, dict[str, Any]]]
"""By table, then by primary key, then by column."""


def every_row(but: Collection[str] = ()) -> Rows:
    """As the models read them. `but` holds the labels of models to leave out."""
    rows: Rows = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label_lower not in but:
            columns = {str(field.column): field.attname for field in model._meta.concrete_fields}
            found = model._base_manager.values_list("pk", *columns.values())
            rows[model._meta.db_table] = {pk: dict(zip(columns, values, strict=True)) for pk, *values in found}
    return rows
