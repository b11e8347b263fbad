"""What a worker does when it is woken."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from django.db import OperationalError
from django.utils import timezone

from devices.wire import WireError
from healthcare.ingest import clip_store, rules, services
from healthcare.ingest.models import Upload
from healthcare.residents import resting
from healthcare.residents.models import Calibration
from healthcare.timeline.rules import SLOT, floor
from recognition.reading import Reading

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser

logger = logging.getLogger(__name__)


def read_some(recogniser: Recogniser, received_by: datetime) -> None:
    """A few batches at most. A clip that fails, or kills this process, comes back alone a few times."""
    left = rules.CLIPS_A_TASK
    while left > 0 and (batch := services.claim_batch(received_by)):
        left -= len(batch)
        try:
            _read_batch(batch, recogniser)
        except OperationalError:
            services.excuse(batch)
            raise


def _read_batch(batch: Sequence[Upload], recogniser: Recogniser) -> None:
    began, resident_ids = timezone.now(), {upload.resident_id for upload in batch}
    faces, calibrations = resting.resting_faces_of(resident_ids), resting.calibrations_under_way(resident_ids)
    # Consent was checked as each clip came in, and is again as it is stored. One that has waited is checked now too,
    # and so is one that may become part of a resting face.
    checked_since = began - rules.CHECK_HOLDS_FOR
    unsure = [each for each in batch if each.received_at < checked_since or each.resident_id in calibrations]
    services.discard(refused := set(unsure).difference(services.observable(unsure)))
    allowed = [upload for upload in batch if upload not in refused]
    readings: dict[Upload, Reading] = {}
    for done, upload in enumerate(allowed):
        if readings and timezone.now() - began > rules.CLAIM_LASTS / 2:  # Or another reader would take them all again.
            services.give_back(allowed[done:])
            break
        try:
            with services.contained(f"read {upload}"):
                readings[upload] = _read(upload, recogniser, faces, calibrations.get(upload.resident_id))
        except clip_store.StoreError:  # It may be this file alone, so the others do not wait with it.
            services.excuse([upload])
            services.give_back(allowed[done + 1 :])
            services.finish(readings)
            raise
    services.finish(readings)


def _read(upload: Upload, recogniser: Recogniser, faces: dict[int, bytes], calibration: Calibration | None) -> Reading:
    """If the clip completes a calibration, its resident's entry in `faces` is replaced."""
    if upload.attempts > rules.MAX_ATTEMPTS:
        logger.error("Gave up on %s after %d attempts", upload, rules.MAX_ATTEMPTS)
        return rules.GAVE_UP
    try:
        clip = clip_store.load(upload.clip_name)
    except (FileNotFoundError, WireError) as error:
        logger.error("The clip of %s is lost or damaged: %s", upload, error)
        return rules.GAVE_UP
    is_wanted = calibration and calibration.starts_at <= upload.captured_at < calibration.deadline
    if calibration and is_wanted and (sample := recogniser.resting_sample(clip)):
        resting.add_sample(calibration, floor(upload.captured_at, SLOT), sample, recogniser.merge)
        faces |= resting.resting_faces_of([upload.resident_id])
    return recogniser.read(clip, faces.get(upload.resident_id))
