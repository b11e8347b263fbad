from collections import defaultdict
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations, models


def count_the_eyes(apps: Any, schema_editor: Any) -> None:
    """From the observations that are still kept. Those of release 0.1.0 say nothing of the eyes."""
    observations, quarter_hours, days = (
        apps.get_model("timeline", name).objects for name in ("Observation", "QuarterHour", "Day")
    )
    zone = ZoneInfo(apps.get_model("home", "Home").objects.values_list("time_zone", flat=True).first() or "UTC")
    with_eyes = observations.filter(status="read", calibrated=True).exclude(eyes="")
    for resident_id in list(with_eyes.values_list("resident", flat=True).distinct()):
        by_quarter: dict[Any, list[int]] = defaultdict(lambda: [0, 0])
        by_day: dict[Any, list[list[int]]] = defaultdict(lambda: [[0] * 24, [0] * 24])
        for slot, eyes in with_eyes.filter(resident=resident_id).values_list("slot", "eyes").iterator():
            local = slot.astimezone(zone)
            for index, count in enumerate((1, eyes == "closed")):
                by_quarter[slot - timedelta(minutes=slot.minute % 15, seconds=slot.second)][index] += count
                by_day[local.date()][index][local.hour] += count
        for starts_at, (read, closed) in by_quarter.items():
            quarter_hours.filter(resident=resident_id, starts_at=starts_at).update(eyes_read=read, eyes_closed=closed)
        for date, (reads, closeds) in by_day.items():
            days.filter(resident=resident_id, date=date).update(
                eyes_read=sum(reads), eyes_closed=sum(closeds), eyes_read_by_hour=reads, eyes_closed_by_hour=closeds
            )


READ = "In how many readable slots the eyes were open or closed."


class Migration(migrations.Migration):
    dependencies = [("home", "0001_initial"), ("timeline", "0003_evidence")]

    operations = [
        *(
            migrations.AddField(table, name, models.PositiveIntegerField(default=0, help_text=text), False)
            for table in ("quarterhour", "day")
            for name, text in (("eyes_read", READ), ("eyes_closed", ""))
        ),
        *(
            migrations.AddField("day", name, models.JSONField(default=[0] * 24), preserve_default=False)
            for name in ("eyes_read_by_hour", "eyes_closed_by_hour")
        ),
        migrations.RunPython(count_the_eyes, migrations.RunPython.noop),
    ]
