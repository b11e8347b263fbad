"""Functions to run in a process that has an installation's settings."""

import ssl
from tempfile import TemporaryFile
from uuid import UUID

import httpx
from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, connection, transaction

from devices import wire
from healthcare.audit.models import Entry
from healthcare.exports import file_store
from healthcare.operations.backup.making import LEFT_OUT
from healthcare.residents.models import Resident
from healthcare.sensors import certificate
from healthcare.sensors.models import Sensor
from healthcare.sensors.services import offer_pairing
from healthcare.workflows.restored import distrust_the_past
from healthcare.workflows.services import erase
from recognition import SAMPLES
from recognition.files.clips import read_clips
from tests.healthcare.story import body_of


def pairing_code():
    """For the newest sensor, as its page gives one."""
    return certificate.pairing_code(offer_pairing(Sensor.objects.latest("pk")))


def send_a_clip(address, token):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": wire.MEDIA_TYPE}
    clip = next(read_clips(SAMPLES / "chair/happy"))
    trust = ssl.create_default_context(cafile=settings.TRUSTED_CERTIFICATE)
    with httpx.Client(verify=trust, trust_env=False, timeout=60) as client:
        response = client.post(address + wire.PATH, content=body_of(clip), headers=headers)
    return response.status_code, response.headers.get("Retry-After")


def use_the_store():
    """What each step gives, up to the first that fails."""
    seen = []
    try:
        with TemporaryFile() as export:
            export.write(b"a report")
            file_store.save("report", export)
        with file_store.load("report") as file:
            seen += [file.read(), sorted(file_store.names())]
        file_store.delete(["report"])
        file_store.load("report")
    except OSError as error:
        seen.append(type(error))
    return seen


def everything():
    """Each table that a backup keeps, as the models give it. A restore renews each `consent_version`."""
    Resident.objects.update(consent_version=UUID(int=0))
    models = [each for each in apps.get_models(include_auto_created=True) if each._meta.label_lower not in LEFT_OUT]
    rows = {model._meta.label_lower: model._base_manager.values_list() for model in models}
    return {label: sorted(each, key=lambda row: row[0]) for label, each in rows.items()}


def add_the_awkward_cases():
    """Gives the id of a resident who has been erased."""
    Resident.objects.create(name="Zoë \\N 李\t'🙂\n\"", conditions="\\.")
    gone = Resident.objects.create(name="Gone")
    erase(gone, by=None)
    return gone.pk


def as_after_a_restore():
    distrust_the_past()


def rename(resident_id, name):
    Resident.objects.filter(pk=resident_id).update(name=name)


def next_resident_id():
    with transaction.atomic():
        resident = Resident.objects.create(name="New")
        transaction.set_rollback(True)
    return resident.pk


def can_rewrite_the_audit_log():
    try:
        return bool(Entry.objects.update(detail="forged"))
    except IntegrityError:
        return False


def tables():
    return connection.introspection.table_names()
