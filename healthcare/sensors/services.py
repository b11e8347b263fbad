import base64
import re
import secrets
from datetime import datetime, timedelta
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from devices import wire
from healthcare.accounts import tokens
from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.dated import since_or_now
from healthcare.home.models import Place
from healthcare.residents.models import Resident
from healthcare.sensors.cameras import note_camera
from healthcare.sensors.models import CHECK_LASTS, CODE_LASTS, Device, Placement, Screen, Sensor

CONTACT_NOTED_EVERY = timedelta(seconds=25)

Paired = TypeVar("Paired", bound=Device)


@transaction.atomic
def add_sensor(name: str, place: Place, *, by: User | None = None, since: datetime | None = None) -> tuple[Sensor, str]:
    """Also returns the secret of its first pairing code."""
    sensor = Sensor(name=name)
    sensor.full_clean()
    sensor.save()
    Placement.objects.create(sensor=sensor, place=place, starts_at=since_or_now(since))
    audit.record(by, Action.REGISTERED_SENSOR, detail=audit.numbered(sensor))
    return sensor, _new_code(sensor)


@transaction.atomic
def offer_pairing(device: Sensor | Screen, *, by: User | None = None) -> str:
    """The secret of a new pairing code. The device's token and any earlier code stop working at once."""
    action = Action.UNPAIRED_SENSOR if isinstance(device, Sensor) else Action.OFFERED_SCREEN_CODE
    audit.record(by, action, detail=audit.numbered(device))
    return _new_code(device)


def pair_device(among: QuerySet[Paired], secret: str) -> tuple[Paired, str] | None:
    """The device and its token, which cannot be had again. Of two who bring one code at once, one gets it."""
    token = tokens.new_token()
    offered = among.filter(code_hash=tokens.hash_of(secret), code_expires_at__gt=timezone.now())
    if not offered.update(token_hash=tokens.hash_of(token), code_hash="", code_expires_at=None):
        return None
    return among.get(token_hash=tokens.hash_of(token)), token


def pair(secret: str) -> tuple[Sensor, str] | None:
    return pair_device(Sensor.objects.filter(retired_at=None), secret)


@transaction.atomic
def register_sensor(name: str, place: Place, *, since: datetime | None = None) -> tuple[Sensor, str]:
    """Add and pair in one step, for the demo and for scripts."""
    _sensor, secret = add_sensor(name, place, since=since)
    paired = pair(secret)
    assert paired
    return paired


@transaction.atomic
def rename_sensor(sensor: Sensor, name: str, *, by: User | None = None) -> None:
    sensor.name = name
    sensor.full_clean()
    sensor.save(update_fields=["name"])
    audit.record(by, Action.RENAMED_SENSOR, detail=audit.numbered(sensor))


def forget_name_of(resident: Resident) -> None:
    """Before an erasure. It renames sensors that bear the whole name, or a word of it if they were in their room."""
    theirs = _words_of(resident.name)
    were_near = set(Placement.objects.filter(place__room__stays__resident=resident).values_list("sensor", flat=True))
    for sensor in Sensor.objects.all():
        shared = theirs & _words_of(sensor.name)
        if shared and (shared == theirs or sensor.pk in were_near):
            rename_sensor(sensor, f"Sensor {sensor.pk}")


@transaction.atomic
def move_sensor(sensor: Sensor, place: Place, *, by: User | None = None) -> None:
    """What it captured before now stays with the old place, however late that arrives."""
    now = timezone.now()
    if not Placement.objects.current().filter(sensor=sensor).exclude(place=place).update(ends_at=now):
        raise ValidationError(_("The sensor is there already."))
    Placement.objects.create(sensor=sensor, place=place, starts_at=now)
    audit.record(by, Action.MOVED_SENSOR, detail=audit.numbered(sensor))


@transaction.atomic
def retire_sensor(sensor: Sensor, *, by: User | None = None) -> None:
    """Its token stops working at once. What it saw stays on the timeline."""
    now = timezone.now()
    Sensor.objects.filter(pk=sensor.pk, retired_at=None).update(retired_at=now)
    Placement.objects.current().filter(sensor=sensor).update(ends_at=now)
    audit.record(by, Action.RETIRED_SENSOR, detail=audit.numbered(sensor))


@transaction.atomic
def limit_zone(placement: Placement, zone: wire.Zone, *, by: User | None = None) -> None:
    Placement.objects.filter(pk=placement.pk).update(**zone.model_dump())
    audit.record(by, Action.LIMITED_SENSOR, detail=audit.numbered(placement.sensor))


@transaction.atomic
def begin_check(placement: Placement, *, empty_room: bool = False, by: User | None = None) -> None:
    """The last verdict goes, or whoever waits outside would take it for this one's."""
    Placement.objects.filter(pk=placement.pk).update(
        check_until=timezone.now() + CHECK_LASTS, checks_empty_room=empty_room, last_check=None, checked_at=None
    )
    audit.record(by, Action.CHECKED_SENSOR, detail=audit.numbered(placement.sensor))


def end_check(placement: Placement) -> None:
    Placement.objects.filter(pk=placement.pk).update(check_until=None)


def note_contact(sensor: Sensor, report: wire.Report) -> None:
    """A change of health is written at once. With none, the time of contact is written for every third report."""
    now = timezone.now()
    note_camera(sensor, report)
    health = report.health.model_dump(exclude=set(wire.Camera.model_fields))
    health["sight"] = report.health.sight or report.sight
    is_fresh = sensor.last_contact_at and timedelta() <= now - sensor.last_contact_at < CONTACT_NOTED_EVERY
    if not is_fresh or any(getattr(sensor, name) != value for name, value in health.items()):
        company = _company(sensor, health["sight"], now)
        Sensor.objects.filter(pk=sensor.pk).update(last_contact_at=now, **health, **company)
    if report.check:
        _note_check(sensor, report.check, now)


def _company(sensor: Sensor, sight: wire.Sight, now: datetime) -> dict[str, object]:
    """What to store of the company that this sensor sees, or saw."""
    is_unbroken = sensor.sight == wire.Sight.SEVERAL_PEOPLE and sensor.is_in_contact(now)
    if sight is wire.Sight.SEVERAL_PEOPLE:
        return {"company_since": Coalesce("company_since", Value(now)) if is_unbroken else now, "company_at": now}
    if sight in (wire.Sight.FACE, wire.Sight.FACE_NOT_VISIBLE):  # Its agent has waited out the hold-back.
        return {"company_since": None, "company_at": None}
    return {"company_since": None, "company_at": now} if is_unbroken else {"company_since": None}


def _note_check(sensor: Sensor, check: wire.Check, now: datetime) -> None:
    """The check of an empty room ends once the room is learnt, so that whoever comes back in is not learnt too."""
    said = check.model_dump(mode="json")
    false_heads = said.pop("false_heads")
    learnt = {"false_heads": false_heads, "check_until": None} if check.finding is wire.Finding.ROOM_LEARNT else {}
    Placement.objects.current().filter(sensor=sensor).update(last_check=said, checked_at=now, **learnt)


def _words_of(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", name.casefold()))


def _new_code(device: Sensor | Screen) -> str:
    secret = base64.b32encode(secrets.token_bytes(wire.SECRET_LETTERS)).decode()[: wire.SECRET_LETTERS]
    code = {"code_hash": tokens.hash_of(secret), "code_expires_at": timezone.now() + CODE_LASTS}
    type(device).objects.filter(pk=device.pk).update(token_hash="", last_contact_at=None, **code)
    return secret
