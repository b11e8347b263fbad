"""A worker or the scheduler touches the file MIEN_PULSE_FILE for as long as it gets on with its work.

That tells one stuck process from its healthy neighbours, with no database: for a container's health check, and for
`mien serve`, which replaces it.
"""

import os
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import bootsteps, signals
from celery.worker import state
from django.conf import settings

from healthcare.site.environment import PULSE_VARIABLE

EVERY_S = 5


def touch(**_: Any) -> None:
    with suppress(KeyError, OSError):
        Path(os.environ[PULSE_VARIABLE]).touch()


def is_getting_on(taken: Collection[Any], *, began_another: bool, has_messages: Callable[[], bool]) -> bool:
    """It has begun another request, or one that it has `taken` is within its time limit, or there is nothing to do."""
    return began_another or any(_is_in_time(request) for request in taken) or not (taken or has_messages())


def _is_in_time(request: Any) -> bool:
    limit_s = request.time_limits[0] or request.task.time_limit or settings.CELERY_TASK_TIME_LIMIT
    return bool(request.time_start and time.time() - request.time_start < limit_s)


class WorkerPulse(bootsteps.StartStopStep):
    """A step of the consumer, so it also stops while the broker is out of reach."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer: Any = None
    _begun = 0

    def start(self, parent: Any) -> None:
        touch()
        self._timer = parent.timer.call_repeatedly(EVERY_S, self._beat, (parent,))

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()

    shutdown = stop

    def _beat(self, consumer: Any) -> None:
        def has_messages() -> bool:
            channel = consumer.connection.default_channel
            return any(channel.queue_declare(queue).message_count for queue in consumer.app.amqp.queues.consume_from)

        before, self._begun = self._begun, state.all_total_count[0]
        if is_getting_on(list(state.reserved_requests), began_another=self._begun != before, has_messages=has_messages):
            touch()


@signals.worker_init.connect
def _watch_the_worker(sender: Any, **_: Any) -> None:
    sender.app.steps["consumer"].add(WorkerPulse)


@signals.beat_init.connect
def _watch_the_scheduler(**_: Any) -> None:
    signals.after_task_publish.connect(touch)
