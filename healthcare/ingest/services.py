"""From a clip that waits to an observation, or to nothing."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from django.db import OperationalError, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from healthcare.alerts import deciding
from healthcare.home.queries import the_home
from healthcare.ingest import clip_store, queries, rules
from healthcare.ingest.models import Receipt, Upload
from healthcare.ingest.sender import Sender, sender_with
from healthcare.residents.models import Resident
from healthcare.residents.services import lock, lock_those_free
from healthcare.sensors.queries import residents_seen
from healthcare.timeline import services as timeline
from recognition.reading import Reading

logger = logging.getLogger(__name__)

RECEIPTS_A_SWEEP = 20_000
"""Far more than come between two sweeps, and still a short transaction."""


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


def observable(uploads: Collection[Upload]) -> list[Upload]:
    """Those that still wait and are no repeat, and whose moment is still their resident's and may be observed."""
    if not uploads:
        return []
    is_repeat = Exists(Receipt.objects.filter(sensor=OuterRef("sensor"), report_id=OuterRef("report_id")))
    new = set(_rows(uploads).filter(~is_repeat).values_list("pk", flat=True))
    seen = residents_seen([(each.sensor_id, each.captured_at) for each in uploads])
    return [each for each, whose in zip(uploads, seen, strict=True) if each.pk in new and whose == each.resident_id]


@transaction.atomic
def observe_gap(sender: Sender, receipt: Receipt, gap: Reading) -> None:
    """A report without a clip needs no reader. A repeat raises `IntegrityError`."""
    lock(receipt.resident_id)
    under_the_lock = sender_with(sender.sensor.token_hash)
    if under_the_lock and under_the_lock.resident_at(receipt.captured_at) == receipt.resident_id:
        receipt.save()
        _observe([(receipt, gap)])


def finish(readings: Mapping[Upload, Reading]) -> None:
    """In one transaction. Those whose resident is locked follow one by one, and so do all if that transaction fails."""
    done: set[int] = set()
    with contained("store a batch"):
        with transaction.atomic():
            free = lock_those_free({upload.resident_id for upload in readings})
            _finish({upload: reading for upload, reading in readings.items() if upload.resident_id in free})
        done = free
    for upload, reading in readings.items():
        if upload.resident_id not in done:
            with contained(f"store {upload}"), transaction.atomic():
                lock(upload.resident_id)
                _finish({upload: reading})


@contextmanager
def contained(attempt: str) -> Iterator[None]:
    """Log a failure and go on, so that it harms no other clip. That of the database or the clip store harms all."""
    try:
        yield
    except (OperationalError, clip_store.StoreError):
        raise
    except Exception:
        logger.exception("Could not %s", attempt)


def discard(uploads: Collection[Upload]) -> None:
    """Stop them waiting, and delete their clips once that is committed."""
    if uploads:
        _rows(uploads).delete()
    for upload in uploads:
        transaction.on_commit(partial(clip_store.delete, upload.clip_name), robust=True)


def discard_clips_of(resident: Resident, *, between: tuple[datetime, datetime] | None = None) -> None:
    uploads = Upload.objects.filter(resident=resident)
    waiting = list(uploads.filter(captured_at__gte=between[0], captured_at__lt=between[1]) if between else uploads)
    _write_receipts(waiting)  # Or a repeat could be filed under whoever now turns out to have been there.
    discard(waiting)


def tidy() -> None:
    """Forget what is too old, and delete every clip that nothing waits for."""
    now = timezone.now()
    too_old = Q(captured_at__lt=now - rules.TOO_OLD_AFTER)
    if not the_home().date_is_in_doubt:
        Receipt.objects.filter(
            pk__in=Receipt.objects.filter(too_old).order_by("captured_at")[:RECEIPTS_A_SWEEP]
        ).delete()
    # A reader gets one more try first. After a leap of the clock, it may be the clip of a moment ago.
    Upload.objects.filter(too_old, claimed_until__range=(now - rules.LATE_AFTER, now)).delete()
    wanted = set(Upload.objects.values_list("clip_name", flat=True))
    clip_store.delete_strays(wanted=wanted, older_than=rules.LATE_AFTER)


def _finish(readings: Mapping[Upload, Reading]) -> None:
    """Under the residents' locks. A withdrawal takes the same lock, so none comes between this check and the write."""
    kept = observable(readings)
    _write_receipts(kept)
    _observe((upload, readings[upload]) for upload in kept)
    discard(readings)


def _write_receipts(uploads: Iterable[Upload]) -> None:
    Receipt.objects.bulk_create((each.receipt() for each in uploads if each.report_id), ignore_conflicts=True)


def _observe(readings: Iterable[tuple[Upload | Receipt, Reading]]) -> None:
    observations = [
        timeline.observation_of(report.resident_id, report.sensor_id, report.captured_at, reading)
        for report, reading in readings
    ]
    timeline.store(observations)
    deciding.observed(observations)


def _rows(uploads: Collection[Upload]) -> QuerySet[Upload]:
    return Upload.objects.filter(pk__in=[upload.pk for upload in uploads])
