"""A real agent in a room whose sensor, server and clock are the test's to set."""

from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import httpx
import numpy as np

from devices import wire
from devices.agent import CYCLE, Agent
from devices.privacy_filter import PrivacyFilter
from devices.sources import SensorFaultError
from devices.spool import Spool
from devices.uplink import Uplink
from recognition.camera import Intrinsics
from recognition.clip import Clip

SCENE = Clip(np.full((10, 48, 64), 900, np.uint16), Intrinsics(525, 525, 31.5, 23.5))
START = datetime(2027, 3, 1, 12, tzinfo=UTC)


@dataclass
class View:
    people: int = 1
    faces: tuple[str, ...] = ("the resident's",)

    def crop(self, clip):
        return Clip(clip.frames_mm[:, 8:24, 8:20], clip.intrinsics.cropped(8, 8))


class Room:
    def __init__(self, folder):
        self.folder = folder
        self.now = START
        self.clock_error = timedelta(0)
        self.view = View()
        self.unplugged = False
        self.camera = wire.Camera()
        self.captures = 0
        self.consent = True
        self.pauses = []
        self.terms = {}
        self.fault = lambda report: None
        self.requests = []
        self.received = []
        self.restart()

    def restart(self):
        client = httpx.Client(base_url="https://mien.test", transport=httpx.MockTransport(self._answer))
        self.agent = Agent(
            name="Sensor 1",
            source=self,
            privacy_filter=PrivacyFilter(lambda clip, false_heads: self.view, self.folder / "company"),
            check_placement=lambda clip, permission: wire.Check(advice="good", people=1),
            spool=Spool(self.folder),
            uplink=Uplink(client, "secret"),
            clock=lambda: self.now + self.clock_error,
        )

    def run(self, **duration):
        """Let time pass, and return what the server was told meanwhile."""
        already = len(self.received)
        for _ in range(timedelta(**duration) // CYCLE):
            self.agent.cycle()
            self.now += CYCLE
        return [report.sight for report, _ in self.received[already:]]

    def server_answers(self, status, **options):
        self.fault = lambda report: httpx.Response(status, **options)

    def server_recovers(self):
        self.fault = lambda report: None

    def capture(self):
        if self.unplugged:
            raise SensorFaultError("unplugged")
        self.captures += 1
        return deepcopy(SCENE)

    def _answer(self, request):
        assert request.headers["Authorization"] == "Bearer secret"
        report, clip = wire.decode(request.content)
        self.requests.append(report)
        if response := self.fault(report):
            return response
        self.received.append((report, clip))
        until = self.now + timedelta(hours=1) if self.consent else None
        permission = wire.Permission(issued_at=self.now, until=until, pauses=self.pauses, **self.terms)
        return httpx.Response(202, content=permission.model_dump_json())
