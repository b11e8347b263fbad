import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0006_reviews_and_sensitivity_changes"),
        ("residents", "0003_consent_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="grimaces",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="How many, if it opened as they kept returning."
            ),
        ),
        migrations.CreateModel(
            name="BarMove",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                (
                    "word",
                    models.CharField(
                        choices=[("no_distress", "No Distress"), ("missed", "Missed"), ("reset", "Reset")],
                        max_length=20,
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="residents.resident",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("resident", "at", "word"), name="a_bar_moves_once_a_moment"),
                    models.CheckConstraint(
                        condition=models.Q(("word__in", ["missed", "reset"])), name="bar_move_is_known"
                    ),
                ],
            },
        ),
    ]
