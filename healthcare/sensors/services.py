from datetime import datetime

from django.db import transaction
from django.utils import timezone

from healthcare.accounts import tokens
from healthcare.home.dated import since_or_now
from healthcare.home.models import Place
from healthcare.sensors.models import Placement, Sensor


@transaction.atomic
def register_sensor(name: str, place: Place, *, since: datetime | None = None) -> tuple[Sensor, str]:
    """The sensor and its token, which cannot be had again."""
    token = tokens.new_token()
    sensor = Sensor(name=name, token_hash=tokens.hash_of(token))
    sensor.full_clean()
    sensor.save()
    Placement.objects.create(sensor=sensor, place=place, starts_at=since_or_now(since))
    return sensor, token


@transaction.atomic
def retire_sensor(sensor: Sensor) -> None:
    """Its token stops working at once. What it saw stays on the timeline."""
    now = timezone.now()
    Sensor.objects.filter(pk=sensor.pk, retired_at=None).update(retired_at=now)
    Placement.objects.current().filter(sensor=sensor).update(ends_at=now)


def note_contact(sensor: Sensor, *, fault: bool = False) -> None:
    Sensor.objects.filter(pk=sensor.pk).update(last_contact_at=timezone.now(), reports_fault=fault)
