from typing import Any

from django.core.management.base import CommandParser

from healthcare.operations import programs, serve
from healthcare.operations.management import MienCommand, count


class Command(MienCommand):
    help = "Run one of the server's processes, in a container or on another machine. It does not migrate."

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
        program.replace_this_process()
