"""A worker is alive while it runs tasks, and the scheduler while it sends them. It sends some to every queue.

Each process shows that by touching the file MIEN_PULSE_FILE, for `mien serve` or a container's health check.
`faults.liveness` records the same scheduled tasks in the database, for other machines.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

from celery import signals

from healthcare.site.environment import PULSE_VARIABLE

EVERY_S = 5
_in_a_task = Event()


@signals.worker_ready.connect
def touch(**_: Any) -> None:
    with suppress(KeyError, OSError):
        Path(os.environ[PULSE_VARIABLE]).touch()


@signals.beat_init.connect
def _scheduler_starts(**_: Any) -> None:
    signals.after_task_publish.connect(touch)


@signals.task_prerun.connect
def _task_begins(**_: Any) -> None:
    touch()
    _in_a_task.set()


@signals.task_postrun.connect
def _task_ends(**_: Any) -> None:
    _in_a_task.clear()


@signals.worker_process_init.connect
def _pool_process_starts(**_: Any) -> None:
    """A long task keeps the pulse going. If it hangs, its time limit ends this process. Threads have no such limit."""
    Thread(target=_touch_during_tasks, daemon=True).start()


def _touch_during_tasks() -> None:
    while True:
        time.sleep(EVERY_S)
        if _in_a_task.is_set():
            touch()
