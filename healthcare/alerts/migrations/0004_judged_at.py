from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models.functions import Coalesce
from django.utils import timezone


def judged_at_the_first_call(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("alerts", "Alert").objects.update(judged_at=Coalesce("first_called_at", "opened_at"))


class Migration(migrations.Migration):
    dependencies = [("alerts", "0003_like_pain")]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="judged_at",
            field=models.DateTimeField(
                default=timezone.now, help_text="When the counts were taken. One that was held back takes new ones."
            ),
            preserve_default=False,
        ),
        migrations.RunPython(judged_at_the_first_call, migrations.RunPython.noop),
    ]
