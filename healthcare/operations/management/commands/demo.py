import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import CommandError, CommandParser

from healthcare.operations import serve
from healthcare.operations.management import MienCommand
from healthcare.operations.processes import Program, StartError, supervising
from healthcare.site import data_folder


class Command(MienCommand):
    help = "Run a simulated home on this machine. It touches no real installation, and is deleted when it stops."

    def add_arguments(self, parser: CommandParser) -> None:
        serve.add_port_option(parser)

    def handle(self, *, port: int, **options: Any) -> None:
        try:
            serve.check_free(port)
            with TemporaryDirectory(prefix="mien-demo-") as folder:
                self._run(Path(folder), port)
        except StartError as error:
            raise CommandError(error) from error

    def _run(self, folder: Path, port: int) -> None:
        # This process has a real installation's settings, so it leaves all work with data to those that it starts.
        data_folder.create(folder)
        agent_file = str(folder / "agent.toml")
        with supervising(_apart_in(folder) | {"MIEN_PUBLIC_ADDRESS": serve.address(port)}, folder) as supervisor:
            self._say("Making a simulated home with its history...")
            supervisor.complete(Program("simulation", "healthcare.operations.demo", (serve.address(port), agent_file)))
            serve.start(supervisor, port, workers=1)
            supervisor.start(Program("room agent", "devices", ("run", "--quiet", "--config", agent_file)))
            self._say(_welcome(serve.address(port)))
            supervisor.keep_running()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _apart_in(folder: Path) -> dict[str, str]:
    """This environment, without whatever could lead to a real database, broker or key."""
    real = ("MIEN_", "CELERY_", "DJANGO_", "GUNICORN_", "DATABASE_URL", "REDIS_URL")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(real)}
    kept["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"  # Thrice, it would bury the welcome.
    return kept | {"MIEN_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "healthcare.site.settings"}


def _welcome(address: str) -> str:
    from healthcare.operations.demo import cast

    sign_ins = "".join(f"  {role:<16}{cast.PASSWORD}\n" for role in cast.STAFF)
    return (
        f"\nThe simulated home is at {address}\n\n  {'User name':<16}Password\n{sign_ins}\n"
        f"Sign in as caregiver: an alert for {cast.DISTRESSED.name} opens within a minute. Ctrl-C stops everything.\n"
    )
