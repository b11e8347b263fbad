"""The tables exist already: `alerts` made them, and has renamed them."""

import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0002_move_deliveries_and_faults"),
        ("home", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Target",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.CharField(max_length=100)),
                        (
                            "channel",
                            models.CharField(
                                choices=[("apprise", "Push, SMS or chat"), ("email", "E-mail"), ("webhook", "Webhook")],
                                max_length=10,
                            ),
                        ),
                        (
                            "address",
                            models.CharField(
                                help_text="It may hold a password or a token, so it is never shown.", max_length=1000
                            ),
                        ),
                        ("signing_key", models.CharField(blank=True, help_text="A webhook's.", max_length=60)),
                        (
                            "level",
                            models.PositiveSmallIntegerField(
                                choices=[
                                    (0, "nobody"),
                                    (1, "the unit's caregivers"),
                                    (2, "the unit's senior"),
                                    (3, "every unit"),
                                ],
                                default=0,
                                help_text="A shared target is called from this level on.",
                            ),
                        ),
                        ("faults", models.BooleanField(default=False, help_text="Whether it is told of faults.")),
                        (
                            "answered_at",
                            models.DateTimeField(blank=True, help_text="When a test was last answered.", null=True),
                        ),
                        (
                            "busy_until",
                            models.DateTimeField(
                                default=django.utils.timezone.now, help_text="Other senders leave it alone until then."
                            ),
                        ),
                        ("failing_since", models.DateTimeField(blank=True, null=True)),
                        ("error", models.CharField(blank=True, max_length=200)),
                        ("failures", models.PositiveIntegerField(default=0)),
                        (
                            "unit",
                            models.ForeignKey(
                                blank=True,
                                help_text="Empty for every unit.",
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="home.unit",
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="targets",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Delivery",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "key",
                            models.UUIDField(default=uuid.uuid4, help_text="The same at each attempt.", unique=True),
                        ),
                        (
                            "target_name",
                            models.CharField(
                                help_text="For the alert's history, which outlives the target.", max_length=100
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("alert.call", "Call"),
                                    ("alert.answered", "Answered"),
                                    ("alert.held", "Held"),
                                    ("alert.closed", "Closed"),
                                    ("fault", "Fault"),
                                    ("test", "Test"),
                                ],
                                max_length=20,
                            ),
                        ),
                        (
                            "level",
                            models.PositiveSmallIntegerField(
                                choices=[
                                    (0, "nobody"),
                                    (1, "the unit's caregivers"),
                                    (2, "the unit's senior"),
                                    (3, "every unit"),
                                ],
                                default=0,
                            ),
                        ),
                        ("text", models.TextField(blank=True, help_text="Of a fault.")),
                        ("created_at", models.DateTimeField()),
                        ("due_at", models.DateTimeField(null=True)),
                        ("attempts", models.PositiveSmallIntegerField(default=0)),
                        ("sent_at", models.DateTimeField(null=True)),
                        (
                            "alert",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="deliveries",
                                to="alerts.alert",
                            ),
                        ),
                        (
                            "target",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="deliveries",
                                to="delivery.target",
                            ),
                        ),
                    ],
                ),
                migrations.AddConstraint(
                    model_name="target",
                    constraint=models.CheckConstraint(
                        condition=models.Q(("user", None), models.Q(("level", 0), ("unit", None)), _connector="OR"),
                        name="target_is_personal_or_shared",
                    ),
                ),
                migrations.AddIndex(
                    model_name="delivery",
                    index=models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="waiting_deliveries"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="delivery",
                    constraint=models.CheckConstraint(
                        condition=models.Q(("due_at", None), ("sent_at", None), _connector="OR"), name="sent_is_not_due"
                    ),
                ),
            ]
        ),
    ]
