"""Mien's commands. Each imports models only as it runs, because `--help` does not load Django's apps."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, ProgrammingError


class MienCommand(BaseCommand):
    requires_system_checks = ()  # They import every page, which takes longer than most commands do.

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        djangos = "--version --verbosity --settings --pythonpath --traceback --no-color --force-color"
        self.suppressed_base_arguments = set(djangos.split())
        return super().create_parser(prog_name, subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (OperationalError, ProgrammingError) as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The database cannot be used: {cause}. `mien doctor` says how to mend it.") from error


def count(text: str) -> int:
    """For argparse, which names the function when it fails."""
    if int(text) < 1:
        raise ValueError
    return int(text)
