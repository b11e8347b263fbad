import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("home", "0001_initial"),
        ("residents", "0003_consent_version"),
        ("timeline", "0002_distress"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Pilot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                (
                    "checks_by_day",
                    models.PositiveSmallIntegerField(help_text="For each unit, in each of the two day shifts."),
                ),
                ("checks_by_night", models.PositiveSmallIntegerField()),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("ends_at__gte", models.F("starts_at"))), name="pilot_ends_after_it_starts"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("checks_by_day__range", (1, 8)), ("checks_by_night__lte", 8)),
                        name="a_few_checks_a_shift",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(help_text="When they found it.")),
                (
                    "sign",
                    models.CharField(
                        choices=[
                            ("pain", "Pain"),
                            ("crying", "Crying or low"),
                            ("fear", "Frightened"),
                            ("agitation", "Agitated or angry"),
                            ("other", "Other, or not sure"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "from_note",
                    models.BooleanField(default=False, help_text="It stands for a pain note, and follows that note."),
                ),
                (
                    "sight",
                    models.CharField(
                        choices=[
                            ("in_view", "In View"),
                            ("out_of_view", "Out Of View"),
                            ("not_monitored", "Not Monitored"),
                        ],
                        help_text="Kept, since observations may not be.",
                        max_length=20,
                    ),
                ),
                ("lowered_the_bar", models.BooleanField(default=False)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "note",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="finding",
                        to="timeline.note",
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="residents.resident",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["resident", "at"], name="findings_by_time")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("sign__in", ["pain", "crying", "fear", "agitation", "other"])),
                        name="sign_is_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("sight__in", ["in_view", "out_of_view", "not_monitored"])),
                        name="sight_is_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SpotCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("asked_at", models.DateTimeField()),
                ("at_night", models.BooleanField(default=False)),
                (
                    "stands_for_hours",
                    models.FloatField(help_text="Its weight. It would give away Mien's reading, so no page shows it."),
                ),
                (
                    "answer",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("calm", "No distress seen"),
                            ("asleep", "Asleep"),
                            ("distressed", "Looks distressed"),
                            ("not_seen", "I could not see them"),
                            ("declined", "Not now"),
                        ],
                        max_length=20,
                    ),
                ),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
                (
                    "sight",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("in_view", "In View"),
                            ("out_of_view", "Out Of View"),
                            ("not_monitored", "Not Monitored"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pilot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="checks", to="care.pilot"
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="spot_checks", to="residents.resident"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        help_text="Whose budget it took.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="home.unit",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["asked_at"], name="checks_by_time")],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("stands_for_hours__gt", 0)), name="a_check_has_weight"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("answer", ""), ("answered_at", None)),
                            models.Q(
                                ("answer__in", ["calm", "asleep", "distressed", "not_seen", "declined"]),
                                ("answered_at__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="an_answer_has_a_time",
                    ),
                ],
            },
        ),
    ]
