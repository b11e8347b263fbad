"""The server's processes. `mien serve` runs them all, and `mien run`, as in `compose.yaml`, one each."""

from collections.abc import Sequence

from healthcare.operations.processes import STUCK_AFTER_S, Program

MIGRATION = Program("database migration", "django", ("migrate", "--no-input", "--verbosity=0"))

_CELERY = ("--app=healthcare.site", "--quiet")
_ALONE = ("--without-gossip", "--without-mingle", "--without-heartbeat")  # Workers have nothing to tell each other.


def web(bind: str, processes: int = 2, tls: Sequence[str] = ()) -> Program:
    options = (f"--bind={bind}", *tls, f"--workers={processes}", "--threads=4", "--preload", "--graceful-timeout=3")
    quiet = ("--log-level=warning", "--no-control-socket")
    hooks = "--config=python:healthcare.site.web_server"
    return Program("web server", "gunicorn", ("healthcare.site.wsgi", hooks, *options, *quiet))


def reader(processes: int) -> Program:
    return _worker("reader", "--queues=clips,upkeep", f"--concurrency={processes}", niceness=5)


def _worker(name: str, *options: str, niceness: int = 0, stuck_after_s: float = STUCK_AFTER_S) -> Program:
    """Those that compute are nice, so that pages and alerts stay prompt past capacity."""
    arguments = (*_CELERY, "worker", f"--hostname={name}@%h", *options, *_ALONE)
    return Program(f"{name} worker", "celery", arguments, niceness, stuck_after_s=stuck_after_s)


# Threads, since a delivery only waits, and a slow one must hold up no other.
ALERTS = _worker("alerts", "--queues=deliveries", "--pool=threads", "--concurrency=128")
# A new process for each long job, which gives its memory back.
EXPORTS = _worker(
    "exports", "--queues=exports", "--concurrency=1", "--max-tasks-per-child=1", niceness=10, stuck_after_s=60
)
SCHEDULER = Program("scheduler", "celery", (*_CELERY, "beat"), gives_work=True)
