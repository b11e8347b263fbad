"""A thread in the web process that takes over from a dead scheduler or alerts worker, and reports the fault."""

import logging
import time
from functools import cache
from threading import Thread

from django.db import connection
from django.utils import timezone

from healthcare.alerts import services
from healthcare.delivery import sending
from healthcare.faults import detection, liveness
from healthcare.faults.services import URGENT

logger = logging.getLogger(__name__)

EVERY_S = 10
FIRST_AFTER_S = 30
"""After a restart, every pulse is old until the other processes are up."""


@cache
def start() -> None:
    """Once in each process, after the fork. Several may stand in at once: the database gives one result."""
    Thread(target=_keep_looking, name="stand-in", daemon=True).start()


def stand_in() -> list[Thread]:
    """Do their round if they do not. Gives the threads that are sending."""
    liveness.expect_pulses()
    if not (dead := set(liveness.stalled(timezone.now())).intersection(URGENT)):
        return []
    services.escalate_overdue()
    detection.look_for_faults(dead)
    senders = [Thread(target=sending.deliver, args=(each,), daemon=True) for each in sending.due_targets()]
    for sender in senders:
        sender.start()
    return senders


def _keep_looking() -> None:
    wait_s = FIRST_AFTER_S
    while True:
        time.sleep(wait_s)
        try:
            stand_in()
            wait_s = EVERY_S
        except Exception:  # The database may be restarting, and nobody would start this thread again.
            logger.exception("Could not check on the scheduler")
            wait_s = FIRST_AFTER_S
        finally:
            connection.close()
