from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("residents", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("sitting", "one_sitting_at_a_time"),
        migrations.RemoveConstraint("sample", "one_sample_a_slot"),
        migrations.RenameModel("Sitting", "Calibration"),
        migrations.RenameField("sample", "sitting", "calibration"),
        migrations.AlterField(
            "calibration",
            "resident",
            models.ForeignKey("residents.resident", models.CASCADE, related_name="calibrations"),
        ),
        migrations.AddConstraint(
            "calibration",
            models.UniqueConstraint(
                fields=("resident",), condition=models.Q(state="gathering"), name="one_calibration_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            "sample", models.UniqueConstraint(fields=("calibration", "slot"), name="one_sample_a_slot")
        ),
    ]
