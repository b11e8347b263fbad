"""A real process on a test's database and clock: `python -m tests.healthcare.delivery.process TIME WHAT [STEP]`."""

import os
import signal
import sys
import threading
from datetime import datetime, timedelta
from wsgiref.util import setup_testing_defaults

import django
import time_machine

TARGETS = 2


def alerts_worker(step=None):
    """It kills itself once both targets' senders have come to that step, such as "after claim"."""
    from healthcare.delivery import channels, sending
    from healthcare.operations import programs
    from healthcare.site import celery_app
    from healthcare.workflows import tasks

    channels.TIMEOUT_S, channels.DEADLINE = 3600, timedelta(hours=1)  # So that a server that hangs does so for good.
    if step:
        when, name = step.split()
        real, both = getattr(sending, name), threading.Barrier(TARGETS)

        def dying(*arguments):
            if when == "after":
                real(*arguments)
            both.wait()
            os.kill(os.getpid(), signal.SIGKILL)

        setattr(sending, name, dying)
    tasks.call.apply_async(queue="deliveries")  # As the scheduler does.
    celery_app.start(list(programs.ALERTS.arguments))


def web():
    from healthcare.site import wsgi
    from healthcare.workflows import standby

    standby.FIRST_AFTER_S = 0
    request = {"PATH_INFO": "/sign-in/"}
    setup_testing_defaults(request)
    wsgi.application(request, lambda status, headers: None)
    signal.pause()


if __name__ == "__main__":
    now, what, *arguments = sys.argv[1:]
    django.setup()
    time_machine.travel(datetime.fromisoformat(now)).start()
    {"alerts": alerts_worker, "web": web}[what](*arguments)
