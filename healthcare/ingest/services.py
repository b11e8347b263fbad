"""From a clip that waits to an observation, or to nothing."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from healthcare.alerts import deciding
from healthcare.ingest import clip_store, queries, rules
from healthcare.ingest.models import Receipt, Upload
from healthcare.residents.models import Resident
from healthcare.residents.services import lock, lock_those_free
from healthcare.sensors.queries import residents_seen
from healthcare.timeline import services as timeline
from recognition.reading import Reading

Report = TypeVar("Report", Upload, Receipt)

RECEIPTS_A_SWEEP = 20_000
"""Four times what 5,000 rooms add between two sweeps, and still a short transaction."""


@transaction.atomic
def claim_batch(received_by: datetime) -> list[Upload]:
    """Take the most urgent uploads for this worker. The claim runs out by itself if the worker dies.

    One that has been tried before is taken alone. It may be what killed the worker, and must not do so to others again.
    """
    now = timezone.now()
    waiting = queries.unclaimed(now).filter(received_at__lte=received_by)
    free = list(waiting.select_for_update(skip_locked=True)[: rules.CLIPS_A_BATCH])
    batch = free[:1] if free and free[0].attempts else [upload for upload in free if not upload.attempts]
    _rows(batch).update(claimed_until=now + rules.CLAIM_LASTS, attempts=F("attempts") + 1)
    for upload in batch:
        upload.attempts += 1
    return batch


def excuse(uploads: Collection[Upload]) -> None:
    """This attempt failed through no fault of these clips, and does not count against them."""
    _rows(uploads).filter(attempts__gt=0).update(attempts=F("attempts") - 1)


def give_back(uploads: Collection[Upload]) -> None:
    """They were not tried, and any worker may take them at once."""
    excuse(uploads)
    _rows(uploads).update(claimed_until=timezone.now())


def observable(reports: Collection[Report]) -> list[Report]:
    """Those whose moment is still their resident's, and may still be observed."""
    seen = residents_seen([(each.sensor_id, each.captured_at) for each in reports])
    return [report for report, resident_id in zip(reports, seen, strict=True) if resident_id == report.resident_id]


def observe(readings: Mapping[Report, Reading]) -> None:
    """Store the observations and apply the alert rule. The caller holds the residents' locks.

    A withdrawal takes the same lock, so none can come between this last check of consent and the write.
    """
    observations = [
        timeline.observation_of(report.resident_id, report.sensor_id, report.captured_at, readings[report])
        for report in observable(readings)
    ]
    timeline.store(observations)
    deciding.observed(observations)


def observe_gap(receipt: Receipt, gap: Reading) -> None:
    """A report without a clip needs no reader. This runs in the caller's transaction."""
    lock(receipt.resident_id)
    observe({receipt: gap})


def finish(readings: Mapping[Upload, Reading]) -> None:
    """In one transaction, but for residents whose lock is taken. Those follow one by one, and hold up nobody else."""
    with transaction.atomic():
        free = lock_those_free({upload.resident_id for upload in readings})
        _finish({upload: reading for upload, reading in readings.items() if upload.resident_id in free})
    for upload, reading in readings.items():
        if upload.resident_id not in free:
            with transaction.atomic():
                lock(upload.resident_id)
                _finish({upload: reading})


def discard(uploads: Collection[Upload]) -> None:
    """Stop them waiting, and delete their clips once that is committed."""
    if uploads:
        _rows(uploads).delete()
    for upload in uploads:
        transaction.on_commit(partial(clip_store.delete, upload.clip_name), robust=True)


def discard_clips_of(resident: Resident, *, between: tuple[datetime, datetime] | None = None) -> None:
    uploads = Upload.objects.filter(resident=resident)
    discard(list(uploads.filter(captured_at__gte=between[0], captured_at__lt=between[1]) if between else uploads))


def tidy() -> None:
    """Forget what is too old, and delete every clip that nothing waits for."""
    now = timezone.now()
    old = Receipt.objects.filter(captured_at__lt=now - rules.TOO_OLD_AFTER).order_by("captured_at")
    Receipt.objects.filter(pk__in=old[:RECEIPTS_A_SWEEP]).delete()
    Upload.objects.filter(captured_at__lt=now - rules.TOO_OLD_AFTER).delete()
    wanted = set(Upload.objects.values_list("clip_name", flat=True))
    clip_store.delete_strays(wanted=wanted, saved_before=now - rules.LATE_AFTER)


def _finish(readings: Mapping[Upload, Reading]) -> None:
    observe(readings)
    discard(readings)


def _rows(uploads: Collection[Upload]) -> QuerySet[Upload]:
    return Upload.objects.filter(pk__in=[upload.pk for upload in uploads])
