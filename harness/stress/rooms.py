"""Hundreds of agents in one process. They speak as `mien-agent` does, and keep their time however slow the server."""

import heapq
import math
import random
import ssl
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from itertools import count
from threading import Event, Lock, Thread
from uuid import UUID, uuid4

from devices import wire
from devices.agent import CYCLE, MAX_REPORTS_A_CYCLE, SENDING_TIME
from devices.running import PHASES
from devices.uplink import TIMEOUT_S
from harness.stress.footage import Person, Take
from harness.stress.seed import Admission
from healthcare.timeline.rules import SLOT, floor

CYCLE_S = CYCLE.total_seconds()
NO_ANSWER = 0
FROWNING_SHARE = 0.05
"""Of a calm resident's clips. The alert rule has more to do for these."""


@dataclass(eq=False)
class Report:
    room: "Room"
    take: Take
    captured_at: float
    id: UUID = field(default_factory=uuid4)
    answers: list[int] = field(default_factory=list)
    sent_at: float = 0
    """Of the latest try."""

    @property
    def is_acknowledged(self) -> bool:
        return HTTPStatus.ACCEPTED in self.answers

    @cached_property
    def key(self) -> tuple[int, datetime]:
        """The resident and slot of its observation."""
        return self.room.admission.resident_id, floor(datetime.fromtimestamp(self.captured_at, UTC), SLOT)

    def body(self) -> bytes:
        captured_at, sent_at = (datetime.fromtimestamp(each, UTC) for each in (self.captured_at, self.sent_at))
        sight, layout = wire.Sight.FACE, self.take.layout
        header = wire.Report(id=self.id, captured_at=captured_at, sent_at=sent_at, sight=sight, layout=layout)
        return wire.join(header, self.take.packed)


class Room:
    """It shows clips of its person from the Unix time `starts_at`, until it has shown `most`."""

    def __init__(self, address: str, admission: Admission, person: Person, trust: ssl.SSLContext | None = None) -> None:
        self.admission, self.person, self.is_distressed = admission, person, False
        self.starts_at, self.most = 0.0, math.inf
        self.reports: list[Report] = []
        self.spool: list[Report] = []
        self._host, self._chance = address.partition("//")[2], random.Random(admission.room)
        self._trust = trust
        self._put_off_until, self._sending = 0.0, Lock()

    def first_cycle(self, after: float, every_s: float) -> float:
        phase_s = CYCLE_S * (self._chance.randrange(round(every_s / CYCLE_S)) + self._chance.uniform(*PHASES))
        start = max(after, self.starts_at)
        return start + (phase_s - start) % (CYCLE_S if self.starts_at > after else every_s)

    def capture(self, at: float, take: Take | None = None) -> Report:
        frowns = self.is_distressed or self._chance.random() < FROWNING_SHARE
        takes = (frowns and self.person.distressed) or self.person.calm
        self.reports.append(Report(self, take or self._chance.choice(takes), at))
        return self.reports[-1]

    def send(self, current: Report | None = None) -> None:
        """The current report, and then what waits, newest first, unless the server has put that off."""
        with self._sending, closing(self._connection()) as connection:
            self.spool += [current] if current else []
            until = time.time() + SENDING_TIME.total_seconds()
            for report in self.spool[: -MAX_REPORTS_A_CYCLE - 1 : -1]:
                report.sent_at = time.time()
                if report is not current and not self._put_off_until <= report.sent_at < until:
                    return
                if self._post(connection, report) != HTTPStatus.ACCEPTED:
                    return
                self.spool.remove(report)

    def repeat(self, report: Report) -> None:
        """The very same bytes again, as when an answer was lost and the request held up on its way."""
        with closing(self._connection()) as connection:
            self._post(connection, report)

    def send_half(self) -> HTTPConnection:
        """And then nothing, as from a room that has lost its network. The caller closes the connection."""
        body, connection = Report(self, self.person.calm[0], 0).body(), self._connection(timeout_s=60)
        connection.request("POST", wire.PATH, body[: len(body) // 2], self._headers(body))
        return connection

    def _connection(self, timeout_s: float = TIMEOUT_S) -> HTTPConnection:
        if self._trust:
            return HTTPSConnection(self._host, timeout=timeout_s, context=self._trust)
        return HTTPConnection(self._host, timeout=timeout_s)

    def _headers(self, body: bytes) -> dict[str, str]:
        token = f"Bearer {self.admission.token}"
        return {"Authorization": token, "Content-Type": wire.MEDIA_TYPE, "Content-Length": str(len(body))}

    def _post(self, connection: HTTPConnection, report: Report) -> int:
        try:
            connection.request("POST", wire.PATH, body := report.body(), self._headers(body))
            response = connection.getresponse()
            response.read()
        except (OSError, HTTPException):
            connection.close()
            report.answers.append(NO_ANSWER)
        else:
            report.answers.append(response.status)
            if retry_after_s := response.getheader("Retry-After"):
                self._put_off_until = time.time() + int(retry_after_s)
        return report.answers[-1]


@contextmanager
def sending(rooms: Sequence[Room], every_s: float = CYCLE_S) -> Iterator[list[Report]]:
    """Yields the reports as they are captured. Each is dated when it was due, so any delay here counts too."""
    reports: list[Report] = []
    now, order, stop = time.time(), count(), Event()
    due = sorted((room.first_cycle(now, every_s), next(order), room) for room in rooms)

    def keep_time() -> None:
        while not stop.wait(max(0, due[0][0] - time.time())):
            at, _, room = due[0]
            heapq.heapreplace(due, (at + every_s, next(order), room))
            report = room.capture(at) if len(room.reports) < room.most else None
            reports.extend([report] if report else [])
            senders.submit(room.send, report)

    with ThreadPoolExecutor(len(rooms)) as senders:
        clock = Thread(target=keep_time)
        clock.start()
        try:
            yield reports
        finally:
            stop.set()
            clock.join()
