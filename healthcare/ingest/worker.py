"""What a worker does when it is woken."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from django.db import OperationalError

from devices.wire import WireError
from healthcare.ingest import clip_store, rules, services
from healthcare.ingest.models import Upload
from healthcare.residents import resting
from healthcare.timeline.rules import SLOT, floor
from recognition.reading import Reading

if TYPE_CHECKING:
    from healthcare.ingest.recogniser import Recogniser

logger = logging.getLogger(__name__)


def read_some(recogniser: Recogniser) -> None:
    """Only a few, so that other tasks get their turn. One that fails, or kills this process, comes back a few times."""
    for _ in range(rules.CLIPS_A_TASK):
        if not (upload := services.claim_next()):
            return
        try:
            _process(upload, recogniser)
        except (clip_store.StoreError, OperationalError):
            services.excuse(upload)
            raise
        except Exception:
            logger.exception("Could not read %s", upload)


def _process(upload: Upload, recogniser: Recogniser) -> None:
    if not services.may_observe(upload):
        services.discard(upload)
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
    calibration = resting.calibration_at(upload.resident_id, upload.captured_at)
    if calibration and (sample := recogniser.resting_sample(clip)):
        resting.add_sample(calibration, floor(upload.captured_at, SLOT), sample, recogniser.merge)
    return recogniser.read(clip, resting.resting_face_of(upload.resident_id))
