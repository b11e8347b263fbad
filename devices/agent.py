"""One sensor's cycle: capture if that is permitted, spool a report, and send what waits."""

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import uuid4

from devices import wire
from devices.lease import Lease
from devices.privacy_filter import PrivacyFilter
from devices.sources import SensorFaultError, Source, SourceEndedError
from devices.spool import Spool, SpooledReport
from devices.uplink import PutOffError, RefusedError, UnavailableError, UnknownSensorError, Uplink
from devices.wire import Sight
from devices.zone import within
from recognition.clip import Clip

CYCLE = timedelta(seconds=10)
MAX_BACKOFF = timedelta(minutes=1)
SENDING_TIME = timedelta(seconds=2)
MAX_REPORTS_A_CYCLE = 40
"""Well under the server's limit, so that a backlog never costs the room its next current clip."""
NEWS_LASTS = 2 * CYCLE

log = logging.getLogger(__name__)


@dataclass(kw_only=True, eq=False)
class Agent:
    name: str
    source: Source
    privacy_filter: PrivacyFilter
    check_placement: Callable[[Clip, wire.Permission], wire.Check]
    spool: Spool
    uplink: Uplink
    clock: Callable[[], datetime]

    trouble: str | None = field(default=None, init=False)
    """Why the latest request failed, if it did."""
    asked_to_wait: timedelta = field(default=timedelta(0), init=False)
    """That request's `Retry-After`."""
    fault: Exception | None = field(default=None, init=False)
    """Why the sensor gave nothing when it was last read, if it did not."""

    _lease: Lease | None = field(default=None, init=False)
    _sight: Sight = field(default=Sight.NOT_WATCHING, init=False)
    _check: wire.Check | None = field(default=None, init=False)
    _backoff: timedelta = field(default=timedelta(0), init=False)
    _retry_at: datetime | None = field(default=None, init=False)
    _put_off_until: datetime | None = field(default=None, init=False)
    _current: SpooledReport | None = field(default=None, init=False)

    def cycle(self) -> None:
        self.sample(self.clock())
        self.send()

    def may_capture(self, at: datetime) -> bool:
        return self._lease is not None and self._lease.allows(at)

    def sample(self, at: datetime) -> Sight:
        """Spool a report dated `at`. Without permission, the sensor is not even read."""
        self._sight, self._check, lease = Sight.NOT_WATCHING, None, self._lease
        try:
            if lease and lease.permission.check_wanted:
                # Whoever sits there is probably not the resident, so nothing is reported but the check.
                if self._has_news(at):
                    self._check = self.check_placement(self._capture(lease), lease.permission)
            elif lease and lease.allows(at):
                self._report(at, *self.privacy_filter.judge(self._capture(lease), at, lease.permission.false_heads))
        except Exception as error:  # One odd scene must not end the watch, here or at the room's other sensors.
            if str(error) != str(self.fault):
                log.warning("%s has a fault: %s", self.name, error, exc_info=not isinstance(error, SensorFaultError))
            self.fault = error.with_traceback(None)
            self._report(at, Sight.SENSOR_FAULT)
        else:
            self.fault = None
        return self._sight

    def send(self) -> None:
        """Send the current report, and then as much of the backlog as leaves time for the next cycle."""
        started = self.clock()
        if self._retry_at and started < self._retry_at:
            return
        try:
            # A room that was out of touch asks first, empty-handed: what waits may be from inside a pause.
            if self._sight is Sight.NOT_WATCHING or self.trouble or not self._has_news(started) or not self._next():
                self._renew(Lease(self.uplink.greet(self._health(len(self.spool)), self._check), asked_at=started))
            for _ in range(MAX_REPORTS_A_CYCLE):
                if not (entry := self._next()) or self.clock() - started >= SENDING_TIME:
                    break
                self._send(entry)
        except UnknownSensorError as error:
            self._lease = None
            self.spool.erase(lambda captured_at: True)
            self._back_off(f"{error}, so capture has stopped. Check the sensor's token, or pair it again")
        except UnavailableError as error:
            self._back_off(str(error), at_least=error.retry_after)
        except RefusedError as error:
            self._back_off(str(error))

    @property
    def has_lost_its_source(self) -> bool:
        return isinstance(self.fault, SourceEndedError)

    def _next(self) -> SpooledReport | None:
        """While the server has put reports off, it is offered only each new one, once."""
        entry = self.spool.newest()
        is_put_off = self._put_off_until is not None and self.clock() < self._put_off_until
        return None if is_put_off and entry != self._current else entry

    def _has_news(self, at: datetime) -> bool:
        return self._lease is not None and at - self._lease.asked_at < NEWS_LASTS

    def _capture(self, lease: Lease) -> Clip:
        return within(lease.permission.zone, self.source.capture())

    def _report(self, at: datetime, sight: Sight, head: Clip | None = None) -> None:
        layout, packed = (wire.Layout.of(head), wire.pack(head)) if head else (None, b"")
        report = wire.Report(id=uuid4(), captured_at=at, sent_at=at, sight=sight, layout=layout)
        log.debug("%s saw %s, in report %s of %d bytes.", self.name, sight, report.id, len(packed))
        self.spool.add(report, packed)
        self._sight, self._current = sight, self.spool.newest()

    def _health(self, backlog: int) -> wire.Health:
        fault = " ".join(str(self.fault or "").encode(errors="replace").decode().split())[: wire.Health.MAX_FAULT]
        camera = dict(self.source.camera)
        return wire.Health.now(sight=self._sight, fault=fault, backlog=backlog, dropped=self.spool.dropped, **camera)

    def _send(self, entry: SpooledReport) -> None:
        if not (spooled := self.spool.read(entry)):
            return
        report, packed = spooled
        now = self.clock()
        stamps = {"sent_at": now, "health": self._health(len(self.spool) - 1)}
        try:
            permission = self.uplink.post(wire.join(report.model_copy(update=stamps), packed))
        except PutOffError as error:
            if not self._put_off_until or now - self._put_off_until > MAX_BACKOFF:
                log.warning("%s keeps its reports for later: %s.", self.name, error)
            self._put_off_until, self._current = self.clock() + max(error.retry_after, CYCLE), None
            self._renew(Lease(error.permission, asked_at=now))
        except RefusedError as error:
            self.spool.drop(entry)
            self._complain(f"a report is dropped, because {error}")
        else:
            self.spool.remove(entry)
            self._renew(Lease(permission, asked_at=now))

    def _renew(self, lease: Lease) -> None:
        now = lease.asked_at
        if self.trouble or not self._lease or self._lease.allows(now) != lease.allows(now):
            log.info("%s is connected, and %s.", self.name, "watching" if lease.allows(now) else "may not watch now")
        self._lease, self._backoff, self._retry_at, self.trouble = lease, timedelta(0), None, None
        self.spool.erase(lambda captured_at: not lease.allows(captured_at))

    def _back_off(self, trouble: str, at_least: timedelta = timedelta(0)) -> None:
        self._backoff, self.asked_to_wait = min(2 * self._backoff or CYCLE, MAX_BACKOFF), at_least
        # Jitter, so that every room does not come back to a restarted server at once.
        self._retry_at = self.clock() + max(self._backoff * random.uniform(0.5, 0.9), at_least)
        self._complain(trouble)

    def _complain(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s: %s.", self.name, trouble)
        self.trouble = trouble
