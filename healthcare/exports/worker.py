"""Making one export. Each step is a conditional UPDATE, so a job that was cancelled or taken over is left alone."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from healthcare.accounts.languages import speaking_to
from healthcare.exports import file_store, scratch
from healthcare.exports.models import Format, Job
from healthcare.exports.queries import order_of
from healthcare.exports.rules import TIME_LIMIT
from healthcare.home.languages import in_english

logger = logging.getLogger(__name__)

_REPORT_EVERY = timedelta(seconds=1)
PULSE_S = 20.0


class _StoppedError(Exception):
    """The job is no longer this worker's."""


class _Claim:
    def __init__(self, job: Job) -> None:
        self._row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)
        self._began = self._reported = timezone.now()
        self._done = 0

    def report(self, **news: Any) -> bool:
        self._reported = timezone.now()
        return bool(self._row.update(heard_at=self._reported, **news))

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Packing a workbook or sending it to a store can take minutes, with no row to report."""
        is_over = Event()

        def pulse() -> None:
            while not is_over.wait(PULSE_S):
                with suppress(DatabaseError), closing(connection):
                    self._row.update(heard_at=timezone.now())

        thread = Thread(target=pulse, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def advance(self, rows: int, *, of: int) -> None:
        self._done += rows
        now = timezone.now()
        if now - self._began > TIME_LIMIT:
            self.report(state=Job.State.TOO_SLOW)
            raise _StoppedError
        if now - self._reported >= _REPORT_EVERY and not self.report(percent=min(99, 100 * self._done // max(1, of))):
            raise _StoppedError


def make(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
    if not (job := waiting.first()):
        return
    claimed = waiting.filter(attempts=job.attempts)
    if not claimed.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, heard_at=timezone.now()):
        return
    job.attempts += 1
    claim = _Claim(job)
    try:
        scratch.delete_abandoned()
        with claim.kept_alive(), speaking_to(job.by) if job.format == Format.PDF else in_english():
            _write(job, claim)
    except _StoppedError:
        pass
    except Exception:
        logger.exception("Could not make %s", job)
        claim.report(state=Job.State.FAILED, file="")


def _write(job: Job, claim: _Claim) -> None:
    order, name = order_of(job), uuid.uuid4().hex
    with TemporaryFile() as file:  # It has no name, so a killed worker leaves nothing.
        size = order.write(file, lambda rows: claim.advance(rows, of=order.rows))
        if not claim.report(file=name):
            return
        file_store.save(name, file)
    if not claim.report(state=Job.State.READY, percent=100, size=size):
        file_store.delete([name])
