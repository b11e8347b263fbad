"""Threads in the web process that take over from a dead scheduler, alerts worker or outbox, and report the fault."""

import logging
import time
from collections.abc import Callable
from functools import cache
from threading import Thread

from django.db import connection
from django.utils import timezone

from healthcare.alerts import services
from healthcare.care import rechecks
from healthcare.delivery import sending
from healthcare.faults import detection, liveness
from healthcare.faults.services import STALLED
from healthcare.workflows import clock
from healthcare.workflows.storage_watch import StorageWatch

logger = logging.getLogger(__name__)

EVERY_S = 10
FIRST_AFTER_S = 30
"""After a restart, every pulse is old until the other processes are up."""


@cache
def start() -> None:
    """Once in each process, after the fork. Several may stand in at once: the database gives one result."""
    Thread(target=_keep_doing, args=(stand_in, FIRST_AFTER_S), name="stand-in", daemon=True).start()
    Thread(target=_keep_doing, args=(StorageWatch().look, 0), name="storage-watch", daemon=True).start()


def stand_in() -> list[Thread]:
    """Do their round if they do not. Gives the threads that are sending."""
    clock.follow()
    liveness.expect_pulses()
    if not (dead := set(liveness.stalled(timezone.now())).intersection(STALLED)):
        return []
    services.escalate_overdue()
    rechecks.remind()
    detection.look_for_faults(dead)
    senders = [Thread(target=sending.deliver, args=(each,), daemon=True) for each in sending.due_targets()]
    for sender in senders:
        sender.start()
    return senders


def _keep_doing(check: Callable[[], object], wait_s: float) -> None:
    while True:
        time.sleep(wait_s)
        try:
            check()
            wait_s = EVERY_S
        except Exception:  # The database may be restarting, and nobody would start this thread again.
            logger.exception("Could not check on the other processes")
            wait_s = FIRST_AFTER_S
        finally:
            connection.close()
