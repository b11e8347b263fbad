"""When each observation first shows to someone who keeps asking the database: a little after it was committed."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from threading import Event

from harness.database import queries
from harness.installation import Installation

POLL_EVERY_S = 0.1
POLLS_REPEATED = 20
"""Transactions do not commit in the order of their ids, so each poll goes over that many earlier ones again."""

SeenAt = dict[tuple[int, datetime], float]
"""Unix times, by resident and slot."""


@contextmanager
def watching(mien: Installation) -> Iterator[SeenAt]:
    seen_at: SeenAt = {}
    latest_ids, stop = deque([mien.call(queries.latest_observation_id)], maxlen=POLLS_REPEATED), Event()

    def poll() -> None:
        rows, now = mien.call(queries.observed_after, latest_ids[0]), time.time()
        for _, resident_id, slot in rows:
            seen_at.setdefault((resident_id, slot), now)
        latest_ids.append(max([latest_ids[-1], *(row[0] for row in rows)]))

    def keep_polling() -> None:
        while not stop.wait(POLL_EVERY_S):
            poll()
        poll()

    with ThreadPoolExecutor(1) as thread:
        polling = thread.submit(keep_polling)
        try:
            yield seen_at
        finally:
            stop.set()
            polling.result()
