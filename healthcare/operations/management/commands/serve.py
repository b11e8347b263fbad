import os
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser

from healthcare.operations import certificates, lan, programs, serve
from healthcare.operations.management import MienCommand, count
from healthcare.operations.processes import StartError, supervising
from healthcare.site import data_folder


class Command(MienCommand):
    help = "Run the whole server on this machine, until stopped. It replaces any process that dies or is stuck."

    def add_arguments(self, parser: CommandParser) -> None:
        serve.add_port_option(parser)
        parser.add_argument("--workers", type=count, default=1, help="processes that read clips (default 1)")
        lan.add_options(parser)

    def handle(self, *, port: int, workers: int, **options: Any) -> None:
        try:
            data_folder.keep_room_to_start(settings.DATA_DIR)
            with serve.sole_use_of(settings.DATA_DIR):
                while self._serve(port, workers, lan.prepare(**options)):
                    self.stdout.write("The machine has a new address, or needs a new certificate. Starting again.")
        except (StartError, OSError) as error:
            raise CommandError(error) from error

    def _serve(self, port: int, workers: int, network: lan.Lan | None) -> bool:
        """False once it has been told to stop."""
        from healthcare.accounts.models import User

        address = serve.public_address(port, network)
        environment = os.environ | {"MIEN_PUBLIC_ADDRESS": address} | (network.environment if network else {})
        with serve.known_at(address), supervising(environment, settings.DATA_DIR) as supervisor:
            serve.check_model()
            serve.check_free(port, serve.host_of(network))
            supervisor.complete(programs.MIGRATION)
            serve.leave_sqlite_behind()
            serve.start(supervisor, port, workers, network)
            self.stdout.write(f"Mien is at {address}, with its data in {settings.DATA_DIR}.")
            if network:
                self.stdout.write(certificates.advice(address, network.certificates))
            if not User.objects.exists():
                call_command("password_link", stdout=self.stdout)
            self.stdout.flush()
            supervisor.keep_running(until=lambda: bool(network and network.is_outdated()))
            return True
        return False
