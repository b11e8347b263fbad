"""Where a clip rests between upload and reading: never the database, the broker or a log."""

import time
import uuid
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import storages

from devices import wire
from recognition.clip import Clip


class StoreError(Exception):
    """The store is full or out of reach. Each storage has errors of its own for that."""


def new_name() -> str:
    """It starts with the time, since a store has a clock of its own."""
    return f"{time.time():.0f}-{uuid.uuid4().hex[:28]}"


def save(body: bytes) -> str:
    name = new_name()
    try:
        return storages["clips"].save(name, ContentFile(body))
    except Exception as error:
        with suppress(Exception):
            delete(name)  # A full disk has kept the part that fitted.
        raise StoreError(error) from error


def load(name: str) -> Clip:
    """Raises `FileNotFoundError` or `wire.WireError` if this clip is to blame, and `StoreError` if not."""
    try:
        with storages["clips"].open(name) as file:
            body = file.read()
    except FileNotFoundError:
        raise
    except Exception as error:
        raise StoreError(error) from error
    _, clip = wire.decode(body)
    if clip is None:
        raise wire.WireError("The stored report has no clip.")
    return clip


def delete(name: str) -> None:
    storages["clips"].delete(name)


def delete_strays(*, wanted: Collection[str], older_than: timedelta) -> None:
    """Remove what a crash left between saving a file and its row, or between deleting the row and its file."""
    store = storages["clips"]
    try:
        _, names = store.listdir("")
    except FileNotFoundError:
        return
    for name in set(names).difference(wanted):
        saved_at = name.partition("-")[0]
        if not (saved_at.isdecimal() and abs(time.time() - int(saved_at)) < older_than.total_seconds()):
            store.delete(name)
