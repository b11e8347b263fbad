from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0001_initial"),
        ("residents", "0003_consent_version"),
        ("sensors", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="report_id",
            field=models.UUIDField(help_text="Empty if Mien 0.1 stored it, and wrote its receipt then.", null=True),
        ),
        migrations.AddConstraint(
            model_name="upload",
            constraint=models.UniqueConstraint(fields=("sensor", "report_id"), name="a_clip_waits_once"),
        ),
    ]
