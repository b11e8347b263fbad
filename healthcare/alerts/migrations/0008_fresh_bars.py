from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone


def start_every_bar_afresh(apps: Apps, schema_editor: object) -> None:
    """What staff said of the earlier rule and model says nothing of this one."""
    found_calm = apps.get_model("alerts", "Alert").objects.filter(outcome="no_distress")
    moves, now = apps.get_model("alerts", "BarMove"), timezone.now()
    resident_ids = set(found_calm.values_list("resident", flat=True))
    moves.objects.bulk_create(moves(resident_id=each, at=now, word="reset") for each in resident_ids)


class Migration(migrations.Migration):
    dependencies = [("alerts", "0007_evidence")]

    operations = [migrations.RunPython(start_every_bar_afresh, migrations.RunPython.noop)]
