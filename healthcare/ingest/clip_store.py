"""Where a clip rests between upload and reading: never the database, the broker or a log."""

import uuid
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from django.core.files.base import ContentFile
from django.core.files.storage import storages

from devices import wire
from recognition.clip import Clip


def save(body: bytes) -> str:
    return storages["clips"].save(uuid.uuid4().hex, ContentFile(body))


def load(name: str) -> Clip:
    with storages["clips"].open(name) as file:
        _, clip = wire.decode(file.read())
    if clip is None:
        raise wire.WireError("The stored report has no clip.")
    return clip


def delete(name: str) -> None:
    storages["clips"].delete(name)


def delete_strays(*, wanted: Collection[str], saved_before: datetime) -> None:
    """Remove what a crash left between saving a file and its row, or between finishing the row and deleting it."""
    store = storages["clips"]
    try:
        _, names = store.listdir("")
    except FileNotFoundError:
        return
    for name in set(names).difference(wanted):
        with suppress(FileNotFoundError):
            if store.get_modified_time(name) < saved_before:
                store.delete(name)
