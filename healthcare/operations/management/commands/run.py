import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import CommandError, CommandParser

from healthcare.operations import programs, serve
from healthcare.operations.management import MienCommand, count
from healthcare.operations.processes import StartError, supervising
from healthcare.site.environment import PULSE_VARIABLE


class Command(MienCommand):
    help = "Run one of the server's processes, in a container or on another machine. It ends if it is stuck."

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
        try:
            with TemporaryDirectory(prefix="mien-") as folder, supervising(os.environ, Path(folder)) as supervisor:
                supervisor.start(replace(program, pulse_file=Path(named) if named else None))
                supervisor.watch()
        except StartError as error:
            raise CommandError(error) from error
