"""gunicorn's settings. With `--lan` no proxy stands before it, and it would wait for ever on a client that stalls."""

import errno
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

SENDS_WITHIN_S = 5
"""By then an agent has given up too."""
TAKES_WITHIN_S = 60


class ImpatientSocket(ssl.SSLSocket):
    """It hangs up on a client that stays silent, or takes nothing of its answer."""

    def do_handshake(self, block: bool = False) -> None:
        with self._hanging_up_after(SENDS_WITHIN_S):
            super().do_handshake(block)

    def recv(self, buflen: int = 1024, flags: int = 0) -> bytes:
        with self._hanging_up_after(SENDS_WITHIN_S):
            return super().recv(buflen, flags)

    def send(self, data: Any, flags: int = 0) -> int:
        with self._hanging_up_after(TAKES_WITHIN_S):
            return super().send(data, flags)

    @contextmanager
    def _hanging_up_after(self, seconds: float) -> Iterator[None]:
        asked = self.gettimeout()
        self.settimeout(seconds if asked is None else asked)
        try:
            yield
        except TimeoutError:
            self.shutdown(socket.SHUT_RDWR)  # Or gunicorn would wait again, to close politely.
            raise ConnectionResetError(errno.ECONNRESET, "The client stalled.") from None
        finally:
            self.settimeout(asked)


def ssl_context(config: object, default: Callable[[], ssl.SSLContext]) -> ssl.SSLContext:
    context = default()
    context.sslsocket_class = ImpatientSocket
    return context
