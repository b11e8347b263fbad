import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("residents", "0002_calibration"),
    ]

    operations = [
        migrations.AddField(
            model_name="resident",
            name="consent_version",
            field=models.UUIDField(
                default=uuid.uuid4, editable=False, help_text="New after each change to when they may be observed."
            ),
        ),
    ]
