"""What the web process does with a report."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from devices import wire
from healthcare.ingest import clip_store, rules, services
from healthcare.ingest.models import Receipt, Upload
from healthcare.ingest.permission import PlacedSensor
from healthcare.ingest.queries import clips_waiting, need_of
from healthcare.ingest.rules import Need
from healthcare.ingest.tasks import wake_reader
from healthcare.residents.rules import Refusal
from healthcare.sensors.services import note_contact

logger = logging.getLogger(__name__)


class BehindError(Exception):
    """Too many clips wait to be read."""


def receive(placed: PlacedSensor, body: bytes) -> None:
    """Make a report durable. Raises `wire.WireError`, `BehindError` or `clip_store.StoreError`.

    A repeat, and a moment that may not be observed, are dropped without an error: the agent should forget them too.
    """
    now, sensor = timezone.now(), placed.sensor
    report, packed = wire.split(body)
    note_contact(sensor, report)
    if report.sight is wire.Sight.NOT_WATCHING:
        return
    if report.age > rules.TOO_OLD_AFTER:
        logger.warning("Dropped a report of %s that was older than %s", sensor, rules.TOO_OLD_AFTER)
        return
    captured_at = report.captured_by(now)
    resident_id = placed.resident_at(captured_at)
    if isinstance(resident_id, Refusal):
        return
    need = _admitted(report, resident_id, clips_waiting(), now)
    if report.layout:
        wire.decompress(report.layout, packed)  # All that can be wrong with the frames shows here.

    receipt = Receipt(
        sensor=sensor, report_id=report.id, resident_id=resident_id, captured_at=captured_at, received_at=now
    )
    if report.layout is None:
        _save_once(receipt, partial(services.observe_gap, receipt, rules.GAPS[report.sight]))
        return
    upload = Upload.of(receipt, clip_store.save(body), urgent=need is Need.DISTRESSED)
    if _save_once(receipt, upload.save):
        wake_reader()
    else:
        clip_store.delete(upload.clip_name)


def _admitted(report: wire.Report, resident_id: int, waiting: int, now: datetime) -> Need:
    """Raises `BehindError` if it must wait in its room, where it delays no other."""
    fullness = waiting / settings.MOST_CLIPS_WAITING
    if fullness < Need.SPOOLED.value:
        return Need.USUAL
    if report.age >= rules.SPOOLED_AFTER:
        need = Need.SPOOLED
    else:
        need = need_of(resident_id, now) if report.layout else Need.NO_CLIP
    if fullness >= need.value:
        raise BehindError(f"{waiting} clips wait.")
    return need


def _save_once(receipt: Receipt, along_with: Callable[[], None]) -> bool:
    """False, and nothing is done, if the report is a repeat."""
    try:
        with transaction.atomic():
            receipt.save()
            along_with()
    except IntegrityError:
        if Receipt.objects.filter(sensor=receipt.sensor_id, report_id=receipt.report_id).exists():
            return False
        raise
    return True
