import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("home", "0001_initial"),
        ("residents", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("distressed_since", models.DateTimeField()),
                ("opened_at", models.DateTimeField()),
                ("readable", models.PositiveSmallIntegerField()),
                ("negative", models.PositiveSmallIntegerField()),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pain", "Pain"),
                            ("infection", "Signs of infection"),
                            ("delirium", "Sudden confusion (delirium)"),
                            ("unmet_need", "Needed something: toilet, drink, company"),
                            ("other", "Distressed, other or unknown cause"),
                            ("no_distress", "No distress seen"),
                            ("struck_out", "Struck out"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "struck_out",
                    models.BooleanField(default=False, help_text="It rested on observations that were struck out."),
                ),
                (
                    "answered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="alerts", to="residents.resident"
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="home.room"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("closed_at", None)), fields=("resident",), name="one_open_alert"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("negative__lte", models.F("readable"))), name="negative_is_part_of_readable"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("answered_at", None), ("answered_by", None)),
                            models.Q(("answered_at__isnull", False), ("answered_by__isnull", False)),
                            _connector="OR",
                        ),
                        name="answered_by_a_person",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("closed_at", None), ("closed_by", None), ("outcome", "")),
                            models.Q(
                                ("closed_at__isnull", False),
                                ("closed_by__isnull", False),
                                (
                                    "outcome__in",
                                    [
                                        "pain",
                                        "infection",
                                        "delirium",
                                        "unmet_need",
                                        "other",
                                        "no_distress",
                                        "struck_out",
                                    ],
                                ),
                            ),
                            _connector="OR",
                        ),
                        name="closed_by_a_person_with_an_outcome",
                    ),
                ],
            },
        ),
    ]
