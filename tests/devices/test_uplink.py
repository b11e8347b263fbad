import gc
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx

from devices.uplink import UnavailableError, Uplink


def test_a_report_has_its_length_and_is_not_kept_until_the_next_collection():
    received = []

    class Busy(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(503)

    body = bytes(100_000)
    with HTTPServer(("127.0.0.1", 0), Busy) as server:
        Thread(target=server.handle_request).start()
        with httpx.Client(base_url=f"http://127.0.0.1:{server.server_port}", trust_env=False) as client:
            holders = sys.getrefcount(body)
            gc.disable()
            try:
                with suppress(UnavailableError):
                    Uplink(client, "secret").post(body)
                assert sys.getrefcount(body) == holders
            finally:
                gc.enable()
    assert received == [body]
