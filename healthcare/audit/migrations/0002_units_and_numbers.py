"""Entries gain a unit. Those that named a sensor, screen, phone, unit or room now give its number.

Such a name may be a resident's, and the log outlives their erasure. A name that nothing bears any more is dropped.
"""

from collections import defaultdict
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

from healthcare.audit.constraints import AppendOnly

OF_SENSORS = (
    "registered_sensor",
    "moved_sensor",
    "unpaired_sensor",
    "checked_sensor",
    "limited_sensor",
    "retired_sensor",
)
OF_SCREENS = ("offered_screen_code", "changed_screen", "removed_screen")
OF_TARGETS = ("set_target", "removed_target", "answered_test")


def numbers_by_name(model: Any) -> dict[str, str]:
    """Names need not be unique, and the log cannot tell which was meant."""
    found = defaultdict(list)
    for pk, name in model.objects.order_by("pk").values_list("pk", "name"):
        found[name].append(f"{model._meta.model_name} #{pk}")
    return {name: " / ".join(numbers) for name, numbers in found.items()}


def building_by_number(detail: str, apps: Apps) -> str:
    """From "+ Garden", "- Garden: 7", "+ Garden: 7, 8", "+ Garden: Room 7, bed B" or "Garden: 7 → 8"."""
    sign = detail[:2] if detail.startswith(("+ ", "- ")) else ""
    named, _, renamed_to = detail.removeprefix(sign).partition(" → ")
    unit_name, in_a_unit, room_names = named.partition(": ")
    unit = apps.get_model("home", "Unit").objects.filter(name=unit_name if in_a_unit else renamed_to or named).first()
    if not unit:
        return sign.strip()
    names = [renamed_to] if renamed_to else room_names.split(", ")
    rooms = unit.rooms.filter(name__in=[*names, names[0].removeprefix("Room ")]).order_by("pk") if in_a_unit else []
    return sign + ", ".join([f"unit #{unit.pk}", *(f"room #{room.pk}" for room in rooms)])


def number_things(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("audit", "Entry")
    names = {
        **dict.fromkeys(OF_SENSORS, numbers_by_name(apps.get_model("sensors", "Sensor"))),
        **dict.fromkeys(OF_SCREENS, numbers_by_name(apps.get_model("sensors", "Screen"))),
        **dict.fromkeys(OF_TARGETS, numbers_by_name(apps.get_model("delivery", "Target"))),
    }
    named = list(entries.objects.filter(action__in=[*names, "changed_building"]).exclude(detail=""))
    if not named:
        return
    for entry in named:
        if entry.action == "changed_building":
            entry.detail = building_by_number(entry.detail, apps)
        else:
            name = entry.detail.rpartition(" (")[0] if entry.action == "set_target" else entry.detail
            entry.detail = "" if entry.action.startswith("removed") else names[entry.action].get(name, "")
    with AppendOnly(name="audit_is_append_only").lifted(entries, schema_editor):
        entries.objects.bulk_update(named, ["detail"], batch_size=200)
    entries.objects.create(at=timezone.now(), action="numbered_the_log", detail=str(len(named)))


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0001_initial"),
        ("delivery", "0001_initial"),
        ("home", "0001_initial"),
        ("sensors", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="unit_id",
            field=models.BigIntegerField(
                help_text="Whose residents were shown together, or held an erased one.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("unit_id__isnull", False)), fields=["unit_id", "at"], name="audit_by_unit"
            ),
        ),
        migrations.RunPython(number_things, migrations.RunPython.noop),
    ]
