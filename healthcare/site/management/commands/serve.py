import os
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser

from devices import wire
from healthcare.accounts.models import User
from healthcare.site import lan, serve
from healthcare.site.processes import StartError, supervising


class Command(BaseCommand):
    help = "Run the web server, the worker and the scheduler on this machine, until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        serve.add_port_option(parser)
        parser.add_argument("--workers", type=int, default=1, help="processes that read clips (default 1)")
        lan.add_options(parser)

    def handle(self, *, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        try:
            with serve.sole_use_of(settings.DATA_DIR):
                self._serve(port, workers, lan.prepare(**options))
        except StartError as error:
            raise CommandError(error) from error

    def _serve(self, port: int, workers: int, network: lan.Lan | None) -> None:
        address = network.address(port) if network else serve.public_address(port)
        with supervising(os.environ | (network.environment if network else {})) as supervisor:
            serve.check_free(port, serve.host_of(network))
            supervisor.complete(serve.MIGRATION)
            serve.start(supervisor, port, workers, network)
            self.stdout.write(f"Mien is at {address}, with its data in {settings.DATA_DIR}.")
            if network:
                self.stdout.write(f"Phones install {address}{wire.CERTIFICATE_PATH}, whose SHA-256 fingerprint is")
                self.stdout.write(f"  {network.certificates.fingerprint}")
            if not User.objects.exists():
                call_command("password_link", address=address, stdout=self.stdout)
            self.stdout.flush()
            supervisor.keep_running()
