"""Telling the fault targets that Mien cannot save, which the outbox cannot do."""

import fcntl
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone, translation

from healthcare.accounts.languages import language_of
from healthcare.delivery import sending
from healthcare.delivery.message import Message, message_for
from healthcare.delivery.models import Delivery, Target
from healthcare.faults import storage
from healthcare.faults.models import REMEDIES, FaultKind
from healthcare.home.queries import the_home
from healthcare.workflows import clock

logger = logging.getLogger(__name__)

PROBE_LASTS_S = 25
"""Longer than SQLite waits for its lock."""
TOLD_AFTER_S = 30
"""A database that restarts is back by then."""


@dataclass
class _Outage:
    kind: FaultKind
    delivery: Delivery
    began_s: float = field(default_factory=time.monotonic)
    told: set[int] = field(default_factory=set)


class StorageWatch:
    """It keeps the targets and their languages in memory, from when the database could last be read."""

    def __init__(self) -> None:
        self._targets: dict[Target, str] = {}
        self._outage: _Outage | None = None
        self._prober = ThreadPoolExecutor(1)  # A database that hangs must not hang the telling.
        self._folder = os.open(settings.DATA_DIR, os.O_RDONLY)

    def look(self) -> None:
        attempt = self._prober.submit(self._probe)
        try:
            kind = attempt.result(PROBE_LASTS_S)
        except (TimeoutError, DatabaseError):
            attempt.cancel()
            kind = storage.remember(FaultKind.DATABASE)
        if kind is None:
            self._outage = None
            return
        self._outage = self._outage or _Outage(kind, Delivery(kind=Delivery.Kind.FAULT, created_at=timezone.now()))
        if time.monotonic() - self._outage.began_s >= TOLD_AFTER_S and self._targets and self._speaks_for_all():
            self._tell(self._outage)

    def _probe(self) -> FaultKind | None:
        try:
            home = the_home()
            targets = [] if home.awaits_review else list(Target.objects.for_faults().select_related("user"))
            self._targets = {target: language_of(target.user, home) for target in targets}
            clock.follow()
            return storage.probe()
        finally:
            connection.close()

    def _speaks_for_all(self) -> bool:
        """One of this machine's web processes does. A lock on a folder needs no room on the disk."""
        try:
            fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _tell(self, outage: _Outage) -> None:
        for target, language in self._targets.items():
            if target.pk in outage.told:
                continue
            if error := sending.send(target, _message(outage, language)):
                logger.warning("Could not tell %s that nothing can be saved: %s", target, error)
            else:
                outage.told.add(target.pk)


def _message(outage: _Outage, language: str) -> Message:
    """With the remedy, since the page that its link leads to may not open."""
    with translation.override(language):
        outage.delivery.text = f"{outage.kind.label}. {REMEDIES[outage.kind]}"
        return message_for(outage.delivery)
