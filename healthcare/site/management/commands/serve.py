import os
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser

from healthcare.accounts.models import User
from healthcare.site import serve
from healthcare.site.processes import StartError, supervising


class Command(BaseCommand):
    help = "Run the web server, the worker and the scheduler on this machine, until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        serve.add_port_option(parser)
        parser.add_argument("--workers", type=int, default=1, help="processes that read clips (default 1)")

    def handle(self, *, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        try:
            with serve.sole_use_of(settings.DATA_DIR), supervising(os.environ) as supervisor:
                serve.check_free(port)
                supervisor.complete(serve.MIGRATION)
                serve.start(supervisor, port, workers)
                self.stdout.write(f"Mien is at {serve.public_address(port)}, with its data in {settings.DATA_DIR}.")
                if not User.objects.exists():
                    call_command("password_link", address=serve.public_address(port), stdout=self.stdout)
                self.stdout.flush()
                supervisor.keep_running()
        except StartError as error:
            raise CommandError(error) from error
