"""The tables exist already: `alerts` made them, and has renamed them."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0002_move_deliveries_and_faults"),
        ("home", "0001_initial"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Pulse",
                    fields=[
                        ("queue", models.CharField(max_length=20, primary_key=True, serialize=False)),
                        ("at", models.DateTimeField()),
                    ],
                ),
                migrations.CreateModel(
                    name="Fault",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("starts_at", models.DateTimeField()),
                        ("ends_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("scheduler", "Mien's scheduler has stopped"),
                                    ("alert_worker", "The worker that sends alerts has stopped"),
                                    ("reading", "Mien is behind with its reading"),
                                    ("unreached", "An alert is reaching no phone"),
                                    ("channel", "A phone is not getting its messages"),
                                    ("sensor", "Sensor is silent or broken"),
                                    ("unseen", "No face seen for a day"),
                                ],
                                max_length=20,
                            ),
                        ),
                        (
                            "subject",
                            models.BigIntegerField(
                                default=0, help_text="The id of the room or the target, if it is about one."
                            ),
                        ),
                        ("told_at", models.DateTimeField(null=True)),
                        (
                            "room",
                            models.ForeignKey(
                                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="home.room"
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("ends_at__gte", models.F("starts_at"))),
                                name="fault_ends_after_it_starts",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("ends_at", None)),
                                fields=("kind", "subject"),
                                name="one_current_fault",
                            ),
                        ],
                    },
                ),
            ]
        ),
    ]
