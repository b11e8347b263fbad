"""Those on the other end: ward screens that poll, and a nurse-call system that takes webhooks."""

import json
import math
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import Any

import httpx
from django.urls import reverse

from harness.database.seed import PASSWORD
from harness.installation import free_port
from harness.staff import sign_in
from healthcare.delivery.models import Delivery


class Screen:
    """A caregiver's ward page, which says itself what to poll and how often."""

    def __init__(self, client: httpx.Client, username: str) -> None:
        sign_in(client, username, PASSWORD)
        page = client.get(reverse("ward")).raise_for_status().text
        [(self._path, every_s)] = re.findall(r'id="live" hx-get="(.*?)" hx-trigger="every (\d+)s', page)
        self._client, self.every_s = client, int(every_s)

    def poll_s(self) -> float:
        """Infinite if it failed."""
        with suppress(httpx.HTTPError):
            response = self._client.get(self._path, headers={"HX-Request": "true"}).raise_for_status()
            return response.elapsed.total_seconds()
        return math.inf


@contextmanager
def polling(screens: Sequence[Screen]) -> Iterator[list[float]]:
    """Yields how long each poll took."""
    took_s: list[float] = []
    stop = Event()

    def keep_polling(number: int) -> None:
        screen = screens[number]
        due = time.time() + screen.every_s * number / len(screens)
        while not stop.wait(max(0, due - time.time())):
            took_s.append(screen.poll_s())
            due += screen.every_s

    with ThreadPoolExecutor(len(screens)) as threads:
        threads.map(keep_polling, range(len(screens)))
        try:
            yield took_s
        finally:
            stop.set()


@contextmanager
def nurse_call() -> Iterator[tuple[str, dict[str, float]]]:
    """Yields its address, and the Unix time at which it was first called to each room."""
    called_at: dict[str, float] = {}

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if message["type"] == Delivery.Kind.CALL:
                called_at.setdefault(message["room"], time.time())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", free_port()), Receiver) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", called_at
        finally:
            server.shutdown()
