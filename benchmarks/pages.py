"""Every page of a large simulated home, over HTTP from `mien serve`: on PostgreSQL, and a smaller home on SQLite.

Pages are asked for in turn, round after round, so that none is served from what its own last request left behind.
"""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import httpx
import numpy as np

from benchmarks import exports
from benchmarks.large_home import addresses, history, seed
from harness.database.seed import PASSWORD
from harness.installation import environment_with, free_port, running, script
from harness.servers import postgresql, redis
from harness.shell import shell_of
from harness.staff import sign_in
from harness.stress.staff import nurse_call
from healthcare.site import data_folder

ROLES = ("caregiver", "clinician", "administrator")
LIVES_ON_EVERY_S = 20

Visit = tuple[str, str]
"""Who asks, and for what address."""


@dataclass(frozen=True)
class Size:
    residents: int
    history: history.Lengths
    rounds: int
    warm_up_rounds: int
    fewest_rows_exported: int | None
    """With None, the export is not timed."""


FULL = Size(200, history.A_YEAR, rounds=20, warm_up_rounds=2, fewest_rows_exported=exports.FEWEST_ROWS)
ON_SQLITE = replace(FULL, residents=40, fewest_rows_exported=None)
TINY = Size(4, history.Lengths(60, timedelta(hours=1)), rounds=1, warm_up_rounds=0, fewest_rows_exported=0)


@dataclass(frozen=True)
class _Home:
    shell: Executor
    pid: int
    clients: Mapping[str, httpx.Client]


def run(*, tiny: bool) -> dict[str, object]:
    size = TINY if tiny else FULL
    with postgresql() as database, redis() as broker:
        figures = measure(size, DATABASE_URL=database.url, REDIS_URL=broker.url)
    return figures | ({} if tiny else {f"sqlite_{name}": value for name, value in measure(ON_SQLITE).items()})


def measure(size: Size, **settings: str) -> dict[str, object]:
    residents = size.residents
    with _home(size, settings) as home:
        site = home.shell.submit(addresses.site).result()
        home.clients["device"].headers.update(site.device_headers)
        visits = [visit for address in site.addresses for visit in _visits_to(address, home.clients)]
        times_ms = _time(visits, home.clients, size, lambda: home.shell.submit(history.live_on, residents).result())
        p95s_ms = {visit: float(np.percentile(times, 95, method="inverted_cdf")) for visit, times in times_ms.items()}
        ranked = sorted(p95s_ms, key=p95s_ms.__getitem__, reverse=True)
        for visit in ranked:
            print(f"p95 {p95s_ms[visit]:6.1f} ms, median {np.median(times_ms[visit]):6.1f} ms", *visit, file=sys.stderr)
        figures: dict[str, object] = {
            "residents": residents,
            "pages": len(visits),
            "slowest_page": ranked[0][1],
            "slowest_page_p95_ms": round(p95s_ms[ranked[0]], 1),
            "median_page_p95_ms": round(p95s_ms[ranked[len(ranked) // 2]], 1),
            "ward_kb": round(_first_load_bytes(home.clients["caregiver"], "/ward/") / 1000, 1),
        }
        if size.fewest_rows_exported is not None:
            figures |= exports.measure(home.clients["clinician"], home.pid, *site.export, size.fewest_rows_exported)
        return figures


@contextmanager
def _home(size: Size, settings: Mapping[str, str]) -> Iterator[_Home]:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="mien-"))
        data_folder.create(Path(folder))
        environment = environment_with(MIEN_DATA_DIR=folder, **settings)
        shell = stack.enter_context(shell_of(environment))
        (webhook, *_), began = stack.enter_context(nurse_call()), time.monotonic()
        shell.submit(seed.build, size.residents, size.history, webhook).result()
        print(f"Seeded {size.residents} residents in {time.monotonic() - began:.0f} s", file=sys.stderr)

        port = free_port()
        log = stack.enter_context(_log_shown_on_failure())
        server = stack.enter_context(running([script("mien"), "serve", f"--port={port}"], environment, port, log))
        clients = {
            who: stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120))
            for who in (*ROLES, "device")
        }
        for role in ROLES:
            sign_in(clients[role], role, PASSWORD)
        yield _Home(shell, server.pid, clients)


@contextmanager
def _log_shown_on_failure() -> Iterator[IO[bytes]]:
    """Finding who may see each page fills it with refusals."""
    with TemporaryFile() as log:
        try:
            yield log
        except Exception:
            log.seek(0)
            sys.stderr.buffer.write(log.read())
            raise


def _visits_to(address: str, clients: Mapping[str, httpx.Client]) -> list[Visit]:
    """By whoever is given the most of it. A button's address has no page, and any other that has none is an error."""
    replies = {who: client.get(address) for who, client in clients.items()}
    statuses = {reply.status_code for reply in replies.values()}
    if max(statuses) < HTTPStatus.INTERNAL_SERVER_ERROR:
        if shown := {who: len(reply.content) for who, reply in replies.items() if reply.is_success}:
            return [(max(shown, key=shown.__getitem__), address)]
        if HTTPStatus.METHOD_NOT_ALLOWED in statuses:
            return []
        if all(reply.is_redirect for reply in replies.values()):
            return [(ROLES[0], address)]
    raise RuntimeError(f"Nobody was shown {address}: {replies}")


def _time(
    visits: list[Visit], clients: Mapping[str, httpx.Client], size: Size, live_on: Callable[[], None]
) -> dict[Visit, list[float]]:
    """From sending the request to having the whole reply, in milliseconds."""
    times_ms, lived_at = defaultdict(list), -float(LIVES_ON_EVERY_S)
    for _ in range(size.warm_up_rounds + size.rounds):
        if time.monotonic() - lived_at >= LIVES_ON_EVERY_S:
            live_on()
            lived_at = time.monotonic()
        for who, address in visits:
            began = time.perf_counter()
            reply = clients[who].get(address)
            times_ms[who, address].append(1000 * (time.perf_counter() - began))
            if reply.is_error or "/sign-in/?next=" in reply.headers.get("Location", ""):
                raise RuntimeError(f"The {who} was no longer shown {address}: {reply}")
    return {visit: times[size.warm_up_rounds :] for visit, times in times_ms.items()}


def _first_load_bytes(client: httpx.Client, address: str) -> int:
    """As sent, with headers: the page, and every file that it names."""
    page = client.get(address).raise_for_status()
    files = [client.get(each).raise_for_status() for each in set(re.findall(r'"(/static/[^"#]+)', page.text))]
    return sum(
        reply.num_bytes_downloaded + sum(len(name) + len(value) + 4 for name, value in reply.headers.raw)
        for reply in (page, *files)
    )
