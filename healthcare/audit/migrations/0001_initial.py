import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import healthcare.audit.constraints


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("viewed_ward", "Viewed the ward"),
                            ("viewed_care", "Viewed the care record"),
                            ("changed_care", "Added to the care record"),
                            ("exported", "Exported the history"),
                            ("viewed_residents", "Viewed the list of residents"),
                            ("viewed_paperwork", "Viewed the paperwork"),
                            ("admitted", "Admitted"),
                            ("imported", "Admitted by import"),
                            ("changed_details", "Changed the details"),
                            ("moved", "Moved"),
                            ("marked_away", "Marked as away"),
                            ("marked_back", "Marked as back"),
                            ("discharged", "Discharged"),
                            ("erased", "Erased"),
                            ("recorded_consent", "Recorded a consent"),
                            ("reviewed_consent", "Reviewed the consent"),
                            ("withdrew_consent", "Recorded a withdrawal"),
                            ("paused", "Paused"),
                            ("resumed", "Ended a pause"),
                            ("changed_quiet_hours", "Changed the quiet hours"),
                            ("struck_out", "Struck out a span"),
                            ("signed_in", "Signed in"),
                            ("failed_sign_in", "Failed to sign in"),
                            ("signed_out", "Signed out"),
                            ("set_password", "Set their password"),
                            ("set_second_factor", "Set up an authenticator app"),
                            ("used_recovery_code", "Used a recovery code"),
                            ("invited", "Invited"),
                            ("changed_staff", "Changed the details or roles of"),
                            ("issued_link", "Made a password link for"),
                            ("removed_second_factor", "Removed the authenticator app of"),
                            ("unlocked", "Unlocked"),
                            ("deactivated", "Deactivated"),
                            ("reactivated", "Reactivated"),
                            ("changed_home", "Changed the home's name or time zone"),
                            ("changed_building", "Changed units or rooms"),
                            ("changed_retention", "Set how long records are kept"),
                            ("registered_sensor", "Registered a sensor"),
                            ("moved_sensor", "Moved a sensor"),
                            ("unpaired_sensor", "Revoked a sensor's token, to pair it again"),
                            ("checked_sensor", "Checked a sensor's placement"),
                            ("limited_sensor", "Changed a sensor's watched zone"),
                            ("retired_sensor", "Retired a sensor"),
                            ("viewed_audit", "Viewed the audit log"),
                        ],
                        max_length=30,
                    ),
                ),
                ("resident_id", models.BigIntegerField(null=True)),
                ("detail", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        help_text="Empty for Mien's own upkeep, and for the command line.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["at"], name="audit_by_time"),
                    models.Index(fields=["user", "at"], name="audit_by_user"),
                    models.Index(fields=["resident_id", "at"], name="audit_by_resident"),
                ],
                "constraints": [healthcare.audit.constraints.AppendOnly(name="audit_is_append_only")],
            },
        ),
    ]
