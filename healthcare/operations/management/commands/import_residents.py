from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser

from healthcare.operations.management import MienCommand
from healthcare.workflows.importing.dates import Order

if TYPE_CHECKING:
    from healthcare.workflows.importing.plan import Plan
    from healthcare.workflows.importing.records import ResidentRecord


class Command(MienCommand):
    help = "Admit the residents in a CSV or XLSX file. If any row is wrong, none is admitted."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="with the columns Name, Unit and Room, and others if you wish")
        parser.add_argument("--dry-run", action="store_true", help="print the rows as understood, and save nothing")
        parser.add_argument("--dates", choices=[each.value for each in Order], default="", help="how 03/04/2026 reads")
        parser.add_argument("--encoding", type=_encoding, default="utf-8", help="of a CSV file, such as cp1252")

    def handle(self, *, file: Path, dry_run: bool, dates: str, encoding: str, **options: Any) -> None:
        from healthcare.workflows.importing import services, table

        try:
            with file.open("rb") as stream:
                rows = table.read(stream, encoding)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except ValidationError as error:
            raise CommandError(f"{file}: {error.messages[0]} See --help.") from error
        call_command("migrate", verbosity=0)  # As `mien serve` does, which may not have run yet.
        plan = (services.preview if dry_run else services.carry_out)(rows, order=dates)
        for entry in plan.entries:
            self.stdout.write(_line(entry))
        if plan.faulty:
            faults = "".join(f"\n  Row {each.number}: {fault}" for each in plan.faulty for fault in each.faults)
            raise CommandError(f"Nothing was imported from {file}. Mend these rows, or see --help:{faults}")
        self.stdout.write(_summary(plan, dry_run=dry_run))


def _line(entry: ResidentRecord) -> str:
    said = ("unit", "room", "bed", "admitted", "born", "reference", "conditions")
    facts = "; ".join(f"{column} {value}" for column in said if (value := getattr(entry, column)))
    verdict = "wrong" if entry.faults else "known" if entry.already_here else "new"
    return f"{verdict:<6}{entry.name}: {facts}. {entry.already_here}".rstrip()


def _summary(plan: Plan, *, dry_run: bool) -> str:
    units, rooms = plan.building.new_units, plan.building.new_rooms
    return (
        f"{'Would admit' if dry_run else 'Admitted'}: {len(plan.new)}. Already in Mien: {len(plan.already_here)}. "
        f"New rooms: {len(rooms)}. New units: {', '.join(map(str, units)) or 'none'}."
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"{name} is not a text encoding") from error
    return name
