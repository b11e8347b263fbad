import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("residents", "0001_initial"),
        ("sensors", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("report_id", models.UUIDField()),
                ("captured_at", models.DateTimeField(db_index=True)),
                ("received_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "clip_name",
                    models.CharField(blank=True, help_text="In the clip store, while it waits.", max_length=40),
                ),
                ("due_at", models.DateTimeField(help_text="When the sweep wakes a worker for it again.")),
                ("claimed_until", models.DateTimeField(help_text="Other workers leave it alone until then.")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="residents.resident"
                    ),
                ),
                (
                    "sensor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sensors.sensor",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("finished_at", None)), fields=["due_at"], name="waiting_uploads")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("sensor", "report_id"), name="a_report_is_stored_once"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("finished_at", None), models.Q(("clip_name", ""), _negated=True)),
                            models.Q(("clip_name", ""), ("finished_at__isnull", False)),
                            _connector="OR",
                        ),
                        name="clip_is_kept_only_while_it_waits",
                    ),
                ],
            },
        ),
    ]
