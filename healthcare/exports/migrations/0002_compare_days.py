from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exports", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="compare_days",
            field=models.PositiveSmallIntegerField(default=14, help_text="On each side of it."),
        ),
    ]
