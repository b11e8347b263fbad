import logging
import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import CommandParser
from django.db import DatabaseError, connection

from healthcare.operations import programs, serve
from healthcare.operations.management import MienCommand, count
from healthcare.operations.processes import supervising
from healthcare.site.environment import PULSE_VARIABLE

logger = logging.getLogger(__name__)

CLOCK_CHECKED_EVERY_S = 5


class Command(MienCommand):
    help = "Run one of the server's processes, in a container or on another machine. It is replaced if it is stuck."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("process", choices=["web", "reader", "alerts", "exports", "scheduler"])
        parser.add_argument("--processes", type=count, default=2, help="of web or reader (default 2)")
        bind = f"{serve.HOST}:{serve.DEFAULT_PORT}"
        parser.add_argument("--bind", default=bind, help=f"where web listens, for a TLS proxy (default {bind})")

    def handle(self, *, process: str, processes: int, bind: str, **options: Any) -> None:
        program = {
            "web": programs.web(bind, processes),
            "reader": programs.reader(processes),
            "alerts": programs.ALERTS,
            "exports": programs.EXPORTS,
            "scheduler": programs.SCHEDULER,
        }[process]
        if process == "web":  # gunicorn watches its own processes.
            program.replace_this_process()
        named = os.environ.get(PULSE_VARIABLE)
        program = replace(program, pulse_file=Path(named) if named else None)

        def must_wait() -> bool:
            return process == "reader" and _has_a_wrong_clock()

        with TemporaryDirectory(prefix="mien-") as folder, supervising(os.environ, Path(folder)) as supervisor:
            while True:
                if must_wait():
                    logger.error("Not reading: the server has stopped, or this machine's clock differs from its.")
                while must_wait():
                    time.sleep(CLOCK_CHECKED_EVERY_S)
                supervisor.start(program)
                supervisor.keep_running(until=must_wait)
                supervisor.stop()


def _has_a_wrong_clock() -> bool:
    from healthcare.workflows import clock

    try:
        return clock.differs_from_the_servers()
    except DatabaseError:
        connection.close()
        return False
