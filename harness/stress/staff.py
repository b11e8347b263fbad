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
        self._client, self._username, self.every_s = client, username, int(every_s)
        self.warned_at: list[float] = []
        """When it said that Mien is not watching, or had no answer and so was out of date."""

    def poll_s(self) -> float:
        """Infinite if it failed. A caregiver who has been signed out signs in again."""
        took_s, is_warning = math.inf, True
        with suppress(httpx.HTTPError, RuntimeError):
            response = self._client.get(self._path, headers={"HX-Request": "true"})
            if response.is_redirect:
                sign_in(self._client, self._username, PASSWORD)
            took_s, is_warning = response.raise_for_status().elapsed.total_seconds(), "notice loud" in response.text
        if is_warning:
            self.warned_at.append(time.time())
        return took_s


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
def nurse_call() -> Iterator[tuple[str, dict[str, float], list[float]]]:
    """Yields its address, the Unix time at which it was first called to each room, and when it was told of faults."""
    called_at: dict[str, float] = {}
    told_at: list[float] = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if message["type"] == Delivery.Kind.CALL:
                called_at.setdefault(message["room"], time.time())
            elif message["type"] == Delivery.Kind.FAULT:
                told_at.append(time.time())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", free_port()), Receiver) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", called_at, told_at
        finally:
            server.shutdown()
