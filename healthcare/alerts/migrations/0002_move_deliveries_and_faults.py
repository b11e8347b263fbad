"""Renames four tables, with their rows. The first migrations of `delivery` and `faults` take them over."""

from django.db import migrations

TABLES = {
    "delivery": "delivery_delivery",
    "target": "delivery_target",
    "fault": "faults_fault",
    "pulse": "faults_pulse",
}


class Migration(migrations.Migration):
    dependencies = [("alerts", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable(model, table) for model, table in TABLES.items()],
            state_operations=[migrations.DeleteModel(model) for model in TABLES],
        ),
    ]
