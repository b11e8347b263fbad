"""What a worker does with one upload."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from devices.wire import WireError
from healthcare.ingest import clip_store, rules, services
from healthcare.ingest.models import Upload
from healthcare.residents import resting
from healthcare.timeline.rules import SLOT, floor
from recognition.reading import Reading

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser

logger = logging.getLogger(__name__)


def process(upload_id: int, recogniser: Recogniser) -> None:
    """Safe to repeat. If reading raises or kills the worker, the sweep brings the upload back, a few times."""
    upload = services.claim(upload_id)
    if upload is None:
        return
    if not services.may_observe(upload):
        services.discard(Upload.objects.filter(pk=upload.pk))
    elif upload.attempts > rules.MAX_ATTEMPTS:
        logger.error("Gave up on %s after %d attempts", upload, rules.MAX_ATTEMPTS)
        services.finish(upload, rules.GAVE_UP)
    else:
        services.finish(upload, _read(upload, recogniser))


def _read(upload: Upload, recogniser: Recogniser) -> Reading:
    try:
        clip = clip_store.load(upload.clip_name)
    except (FileNotFoundError, WireError) as error:
        logger.error("The clip of %s is lost or damaged: %s", upload, error)
        return rules.GAVE_UP
    sitting = resting.sitting_at(upload.resident_id, upload.captured_at)
    if sitting and (sample := recogniser.resting_sample(clip)):
        resting.add_sample(sitting, floor(upload.captured_at, SLOT), sample, recogniser.merge)
    return recogniser.read(clip, resting.resting_face_of(upload.resident_id))
