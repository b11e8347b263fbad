"""What the web process does with a report."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from django.conf import settings
from django.db import IntegrityError

from devices import wire
from healthcare.home.queries import the_home
from healthcare.ingest import clip_store, rules, services
from healthcare.ingest.models import Receipt, Upload
from healthcare.ingest.queries import need_of
from healthcare.ingest.rules import Need
from healthcare.ingest.sender import Sender
from healthcare.ingest.tasks import wake_reader
from healthcare.residents.models import Exclusion, Stay
from healthcare.residents.rules import Refusal
from healthcare.sensors.services import note_contact

logger = logging.getLogger(__name__)


class BehindError(Exception):
    """Too many clips wait to be read."""


def receive(sender: Sender, body: bytes, now: datetime) -> None:
    """Make a report durable that came `now`. Raises `wire.WireError`, `BehindError` or `clip_store.StoreError`.

    A repeat, and a moment that may not be observed, are dropped without an error: the agent should forget them too.
    """
    sensor = sender.sensor
    report, packed = wire.split(body)
    note_contact(sensor, report)
    if report.check and sender.placement:
        sender.placement.refresh_from_db()  # The answer must end the check of an empty room that is now learnt.
    if report.sight is wire.Sight.NOT_WATCHING:
        return
    if report.age > rules.TOO_OLD_AFTER:
        logger.warning("Dropped a report of %s that was older than %s", sensor, rules.TOO_OLD_AFTER)
        return
    captured_at = report.captured_by(now)
    resident_id = sender.resident_at(captured_at)
    if isinstance(resident_id, Refusal) or _may_be_misdated(report, sender, now):
        return
    need = _admitted(report, resident_id, sender.clips_waiting, now)
    identity = {"sensor_id": sensor.pk, "report_id": report.id}
    facts = {**identity, "resident_id": resident_id, "captured_at": captured_at, "received_at": now}
    is_held_back = report.layout is not None and sender.had_company_at(captured_at)
    if report.layout is None or is_held_back:
        gap = rules.GAPS[wire.Sight.SEVERAL_PEOPLE if is_held_back else report.sight]
        with _unless_a_repeat(identity):
            services.observe_gap(sender, Receipt(**facts), gap)
        return
    wire.decompress(report.layout, packed)  # All that can be wrong with the frames shows here.
    upload = Upload(**facts, clip_name=clip_store.save(body), urgent=need is Need.DISTRESSED, claimed_until=now)
    with _unless_a_repeat(identity):  # The reader drops a repeat of a clip that it has read already.
        upload.save()
    if upload.pk:
        wake_reader()
    else:
        clip_store.delete(upload.clip_name)


def _may_be_misdated(report: wire.Report, sender: Sender, now: datetime) -> bool:
    """One from before a jump of the clock cannot be set against a pause, an absence or a move since then."""
    if report.age < rules.SPOOLED_AFTER or not sender.placement:
        return False
    home, captured_at = the_home(), report.captured_by(now)
    if not home.clock_jumped_at or captured_at >= home.clock_jumped_at:
        return False
    in_the_room = Stay.objects.current().filter(room__places=sender.placement.place_id).values("resident")
    since = min(captured_at, captured_at - home.clock_jumped_by)
    is_excluded = Exclusion.objects.reaching_past(since).filter(resident__in=in_the_room).exists()
    return is_excluded or sender.resident_at(now) != sender.resident_at(captured_at)


def _admitted(report: wire.Report, resident_id: int, waiting: int, now: datetime) -> Need:
    """Raises `BehindError` if it must wait in its room, where it delays no other."""
    fullness = waiting / settings.MOST_CLIPS_WAITING
    if fullness < Need.SPOOLED.value:
        return Need.USUAL
    need = need_of(resident_id, now) if report.layout and report.age < rules.BACKLOG_AFTER else Need.NO_CLIP
    if report.age >= rules.SPOOLED_AFTER and need is not Need.DISTRESSED:  # That one may still complete an alert.
        need = Need.SPOOLED
    if fullness >= need.value:
        raise BehindError(f"{waiting} clips wait.")
    return need


@contextmanager
def _unless_a_repeat(identity: Mapping[str, object]) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        # In this order, since a reader turns an upload into a receipt.
        if not (Upload.objects.filter(**identity).exists() or Receipt.objects.filter(**identity).exists()):
            raise
