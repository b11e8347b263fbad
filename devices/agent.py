"""One sensor's cycle: look if that is permitted, spool a report, and send what waits."""

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from importlib.metadata import version
from uuid import uuid4

from devices import wire
from devices.lease import Lease
from devices.lookout import Lookout
from devices.sources import SensorFaultError, Source
from devices.spool import Entry, Spool
from devices.uplink import RefusedError, UnavailableError, UnknownSensorError, Uplink
from devices.wire import Sight

CYCLE = timedelta(seconds=10)
MAX_BACKOFF = timedelta(minutes=1)
SENDING_TIME = timedelta(seconds=2)
VERSION = version("mien")

log = logging.getLogger(__name__)


@dataclass(kw_only=True, eq=False)
class Agent:
    name: str
    source: Source
    lookout: Lookout
    spool: Spool
    uplink: Uplink
    clock: Callable[[], datetime]

    trouble: str | None = field(default=None, init=False)
    """Why the latest request failed, if it did."""

    _lease: Lease | None = field(default=None, init=False)
    _sight: Sight | None = field(default=None, init=False)
    _backoff: timedelta = field(default=timedelta(0), init=False)
    _retry_at: datetime | None = field(default=None, init=False)

    def cycle(self) -> None:
        self.look(self.clock())
        self.send()

    def may_capture(self, at: datetime) -> bool:
        return self._lease is not None and self._lease.allows(at)

    def look(self, at: datetime) -> Sight:
        """Spool a report dated `at`. Without permission, the sensor is not even read."""
        sight, layout, packed = self._see(at) if self.may_capture(at) else (Sight.NOT_WATCHING, None, b"")
        self.spool.add(wire.Report(id=uuid4(), captured_at=at, sent_at=at, sight=sight, layout=layout), packed)
        self._sight = sight
        return sight

    def send(self) -> None:
        """Send the current report, and then as much of the backlog as leaves time for the next cycle."""
        started = self.clock()
        if self._retry_at and started < self._retry_at:
            return
        try:
            while (entry := self.spool.newest()) and self.clock() - started < SENDING_TIME:
                self._send(entry)
        except UnknownSensorError as error:
            self._lease = None
            self.spool.erase(lambda captured_at: True)
            self._back_off(f"{error}, so capture has stopped. Check the sensor's token")
        except UnavailableError as error:
            self._back_off(str(error), at_least=error.retry_after)

    def _see(self, at: datetime) -> tuple[Sight, wire.Layout | None, bytes]:
        try:
            sight, head = self.lookout.judge(self.source.capture(), at)
            return (sight, wire.Layout.of(head), wire.pack(head)) if head else (sight, None, b"")
        except Exception as error:  # One odd scene must not end the watch, here or at the room's other sensors.
            if self._sight is not Sight.SENSOR_FAULT:
                log.warning("%s has a fault: %s", self.name, error, exc_info=not isinstance(error, SensorFaultError))
            return Sight.SENSOR_FAULT, None, b""

    def _send(self, entry: Entry) -> None:
        if not (spooled := self.spool.read(entry)):
            return
        report, packed = spooled
        now = self.clock()
        health = wire.Health(agent_version=VERSION, backlog=len(self.spool) - 1, dropped=self.spool.dropped)
        try:
            permission = self.uplink.post(
                wire.join(report.model_copy(update={"sent_at": now, "health": health}), packed)
            )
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
        self._backoff = min(2 * self._backoff or CYCLE, MAX_BACKOFF)
        # Jitter, so that every room does not come back to a restarted server at once.
        self._retry_at = self.clock() + max(self._backoff * random.uniform(0.5, 0.9), at_least)
        self._complain(trouble)

    def _complain(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s: %s.", self.name, trouble)
        self.trouble = trouble
