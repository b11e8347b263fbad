"""Whether Mien can save anything. When it cannot, a fault cannot be recorded either, so each web process finds out."""

import shutil

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError

from healthcare.faults import liveness
from healthcare.faults.models import FaultKind
from healthcare.ingest import clip_store

LOW_BYTES, LOW_SHARE = 2e9, 0.2
PROBE = bytes(100_000)
"""As large as a clip. A full disk may still take a few bytes."""
KNOWN_FOR_S = 60
_KEY = "storage-trouble"


def is_nearly_full() -> bool:
    """The disk of the data folder. With 2 GB left, 500 rooms have over two days."""
    if not settings.DATA_DIR.is_dir():
        return False
    disk = shutil.disk_usage(settings.DATA_DIR)
    return disk.free < min(LOW_BYTES, LOW_SHARE * disk.total)


def probe() -> FaultKind | None:
    """Write to the database and to the clip store."""
    try:
        liveness.record_pulse(liveness.WEB)
        clip_store.delete(clip_store.save(PROBE))
    except DatabaseError:
        return remember(FaultKind.DATABASE)
    except (clip_store.StoreError, OSError):
        return remember(FaultKind.CLIP_STORE)
    return remember(None)


def remember(kind: FaultKind | None) -> FaultKind | None:
    cache.set(_KEY, kind, KNOWN_FOR_S)
    return kind


def trouble() -> FaultKind | None:
    """As this process last found."""
    kind: FaultKind | None = cache.get(_KEY)
    return kind
