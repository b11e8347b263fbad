"""Receiving reports, and every change to an upload's row."""

import logging
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from devices import wire
from healthcare.alerts import services as alerts
from healthcare.ingest import clip_store, rules
from healthcare.ingest.models import Upload
from healthcare.residents.consent import refusals_around
from healthcare.residents.models import Resident
from healthcare.residents.rules import NOT_AGREED, Refusal
from healthcare.residents.services import lock
from healthcare.sensors.models import Sensor
from healthcare.sensors.queries import may_check, placement_of, resident_seen_by
from healthcare.sensors.services import note_contact
from healthcare.timeline import services as timeline
from recognition.reading import Reading

logger = logging.getLogger(__name__)

SWEEP_BATCH = 500


def permission_for(sensor: Sensor) -> wire.Permission:
    now = timezone.now()
    if not (placement := placement_of(sensor.pk, now)):
        return wire.Permission(issued_at=now)
    until = now + rules.PERMISSION_LASTS
    refused = refusals_around(placement.place, now, now - rules.PAUSES_TOLD_FOR, until)
    # Where the resident may be watched, the whole room has agreed. That spares the usual request a second look.
    checkable = not any(span.start <= now < span.end for span in refused) or may_check(placement, now)
    wanted = checkable and placement.is_being_checked(now)
    permission = partial(wire.Permission, issued_at=now, zone=placement.zone, may_check=checkable, check_wanted=wanted)
    if any(span.why in NOT_AGREED and span.end > now for span in refused):
        return permission()
    pauses = tuple(wire.Span(start=span.start, end=span.end) for span in refused if span.why not in NOT_AGREED)
    return permission(until=until, pauses=pauses)


def receive(sensor: Sensor, body: bytes) -> Upload | None:
    """Make a report durable, and return its upload if a worker has a clip to read. Raises `wire.WireError`.

    A repeat, and a moment that may not be observed, are dropped without an error: the agent should forget them too.
    """
    now = timezone.now()
    report, clip = wire.decode(body)
    note_contact(sensor, report)
    if report.sight is wire.Sight.NOT_WATCHING:
        return None
    if report.sent_at - report.captured_at > rules.TOO_OLD_AFTER:
        logger.warning("Dropped a report of %s that was older than %s", sensor, rules.TOO_OLD_AFTER)
        return None
    captured_at = report.captured_by(now)
    resident_id = resident_seen_by(sensor.pk, captured_at)
    if isinstance(resident_id, Refusal):
        return None

    row = {"resident_id": resident_id, "captured_at": captured_at, "received_at": now, "claimed_until": now}
    row["due_at"] = rules.next_reminder(now, now)
    insert = partial(Upload.objects.get_or_create, sensor=sensor, report_id=report.id)
    if clip is None:
        with transaction.atomic():
            upload, is_new = insert(defaults=row | {"finished_at": now})
            if is_new:
                _observe(upload, rules.GAPS[report.sight])
        return None
    clip_name = clip_store.save(body)
    upload, is_new = insert(defaults=row | {"clip_name": clip_name})
    if not is_new:
        clip_store.delete(clip_name)
    return upload if is_new else None


def claim(upload_id: int) -> Upload | None:
    """Take a waiting upload for this worker. The claim runs out by itself if the worker dies."""
    now = timezone.now()
    until = now + rules.CLAIM_LASTS
    free = Upload.objects.waiting().filter(pk=upload_id, claimed_until__lte=now)
    if not free.update(claimed_until=until, due_at=until, attempts=F("attempts") + 1):
        return None
    return Upload.objects.waiting().filter(pk=upload_id).first()


def may_observe(upload: Upload) -> bool:
    return resident_seen_by(upload.sensor_id, upload.captured_at) == upload.resident_id


@transaction.atomic
def finish(upload: Upload, reading: Reading) -> None:
    """Store the observation, apply the alert rule and delete the clip."""
    _observe(upload, reading)
    discard(Upload.objects.filter(pk=upload.pk))


@transaction.atomic
def discard(uploads: QuerySet[Upload]) -> None:
    """Stop these uploads waiting, and delete their clips once that is committed."""
    for upload_id, clip_name in uploads.filter(finished_at=None).values_list("pk", "clip_name"):
        Upload.objects.filter(pk=upload_id).update(finished_at=timezone.now(), clip_name="")
        transaction.on_commit(partial(clip_store.delete, clip_name), robust=True)


def discard_clips_of(resident: Resident, *, between: tuple[datetime, datetime] | None = None) -> None:
    uploads = Upload.objects.filter(resident=resident)
    discard(uploads.filter(captured_at__gte=between[0], captured_at__lt=between[1]) if between else uploads)


def overdue() -> Iterator[Upload]:
    """Uploads that no worker finished in time, newest first. Each is put off as it is handed out."""
    now = timezone.now()
    for upload in Upload.objects.waiting().filter(due_at__lte=now).order_by("-captured_at")[:SWEEP_BATCH]:
        Upload.objects.filter(pk=upload.pk).update(due_at=rules.next_reminder(upload.received_at, now))
        yield upload


def tidy() -> None:
    """Forget old uploads, and delete every clip that nothing waits for."""
    now = timezone.now()
    Upload.objects.filter(captured_at__lt=now - rules.TOO_OLD_AFTER).delete()
    wanted = set(Upload.objects.waiting().values_list("clip_name", flat=True))
    clip_store.delete_strays(wanted=wanted, saved_before=now - rules.LATE_AFTER)


def _observe(upload: Upload, reading: Reading) -> None:
    # Consent is asked again under the resident's lock, which a withdrawal also takes, so none can slip between.
    lock(upload.resident_id)
    if may_observe(upload):
        timeline.record(upload.resident_id, [(upload.captured_at, reading)], sensor_id=upload.sensor_id)
        alerts.open_if_due(upload.resident_id)
