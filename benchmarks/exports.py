"""Every export of a simulated unit on PostgreSQL, as a clinician gets it, for four weeks and for forty."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from threading import Event, Thread

import httpx
import psutil

from benchmarks.small_home import fill
from harness import servers
from harness.database.seed import PASSWORD
from harness.installation import installed
from harness.staff import Staff, sign_in

FEWEST_ROWS = 1_000_000
RUNS = 3
KINDS = [
    ("csv", "quarter_hours"),
    ("pdf", "days"),
    ("xlsx", "days"),
    ("xlsx", "quarter_hours"),
    ("fhir", "days"),
    ("fhir", "quarter_hours"),
]
_MB = 1e6


@dataclass(frozen=True)
class Size:
    residents: int
    days_exported: tuple[int, ...]
    in_detail: timedelta
    fewest_rows: int


FULL = Size(12, days_exported=(28, 280), in_detail=timedelta(days=10), fewest_rows=FEWEST_ROWS)
TINY = Size(1, days_exported=(2,), in_detail=timedelta(minutes=15), fewest_rows=1)


def run(*, tiny: bool) -> dict[str, object]:
    size = TINY if tiny else FULL
    with (
        servers.postgresql() as database,
        installed("--workers=1", DATABASE_URL=database.url) as mien,
        httpx.Client(base_url=mien.address, trust_env=False, timeout=120) as client,
    ):
        mien.call(fill, size.residents, timedelta(max(size.days_exported)), size.in_detail)
        sign_in(client, "clinician", PASSWORD)
        today = datetime.now(UTC).date()
        first = today - timedelta(size.in_detail.days + 1)
        figures: dict[str, object] = {**measure(client, mien.pid, 1, first, today, size.fewest_rows)}
        figures["api_rows_per_s"] = _api_rows_per_s(client, PASSWORD, first, today)
        for file_format, rows in KINDS:
            figures[f"{file_format}_{rows}_s"] = {
                f"{days} days": _export_s(client, file_format, rows, today - timedelta(days - 1), today)
                for days in size.days_exported
            }
        return figures


def measure(
    client: httpx.Client, server_pid: int, unit_id: int, first: date, last: date, fewest_rows: int
) -> dict[str, float]:
    """Download a unit's observations as the clinician whose client this is.

    The rate is the median of three, from the request to the last byte. The growth is the most that any one process
    of the web server rose above where it stood before the first, sampled every 10 ms.
    """
    query = {"rows": "observations", "first": str(first), "last": str(last)}
    rates = []
    with _growth_of(_web_processes(server_pid)) as growth:
        for _ in range(RUNS):
            began = time.perf_counter()
            with client.stream("GET", f"/units/{unit_id}/export.csv", params=query) as response:
                rows = sum(chunk.count(b"\n") for chunk in response.raise_for_status().iter_bytes()) - 1
            rates.append(rows / (time.perf_counter() - began))
    if rows < fewest_rows:
        raise RuntimeError(f"The export had {rows:,} rows, and the measurement needs {fewest_rows:,}.")
    return {
        "export_rows": rows,
        "export_rows_per_s": round(sorted(rates)[RUNS // 2]),
        "export_rss_growth_mb": round(max(growth) / _MB, 1),
    }


def _export_s(client: httpx.Client, file_format: str, rows: str, first: date, last: date) -> float:
    """From pressing the button to the download's last byte."""
    field = "rows" if file_format in ("csv", "pdf") else f"{file_format}_rows"
    answers = {"format": file_format, "first": str(first), "last": str(last), field: rows}
    began = time.perf_counter()
    if (answer := Staff(client).post("/units/1/export/", **answers)).is_redirect:
        while "<progress" in (page := client.get("/exports/live/").text):
            time.sleep(0.2)
        [address] = re.findall(r'href="(/exports/\d+/)"', page)
        with client.stream("GET", address) as download:
            sum(map(len, download.raise_for_status().iter_bytes()))
        Staff(client).post(f"{address}delete/")
    elif not answer.headers["Content-Type"].startswith("text/csv"):
        raise RuntimeError(f"The {file_format} export was refused.")
    return round(time.perf_counter() - began, 1)


def _api_rows_per_s(client: httpx.Client, password: str, first: date, last: date) -> int:
    """One resident's observations, in pages of the largest size."""
    made = Staff(client).post("/account/tokens/new/", name="Benchmark", days="7", current=password)
    [secret] = re.findall(r"mien_[\w-]{43}", made.text)
    address, rows = f"/api/v1/observations?resident=1&first={first}&last={last}&limit=10000", 0
    began = time.perf_counter()
    while address:
        page = client.get(address, headers={"Authorization": f"Bearer {secret}"}).raise_for_status().json()
        address, rows = page["next"], rows + len(page["rows"])
    return round(rows / (time.perf_counter() - began))


def _web_processes(server_pid: int) -> list[psutil.Process]:
    server = psutil.Process(server_pid)
    found = [each for each in [server, *server.children(recursive=True)] if "gunicorn" in " ".join(each.cmdline())]
    if not found:
        raise RuntimeError("No web server runs under that process.")
    return found


@contextmanager
def _growth_of(processes: list[psutil.Process]) -> Iterator[list[int]]:
    before, growth, over = [each.memory_info().rss for each in processes], [0], Event()

    def watch() -> None:
        while not over.wait(0.01):
            growth.extend(each.memory_info().rss - rss for each, rss in zip(processes, before, strict=True))

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield growth
    finally:
        over.set()
        watcher.join()
