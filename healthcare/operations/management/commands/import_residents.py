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
    from healthcare.workflows.importing.columns import Meaning
    from healthcare.workflows.importing.plan import Plan
    from healthcare.workflows.importing.records import ResidentRecord
    from healthcare.workflows.importing.table import Table


class Command(MienCommand):
    help = "Admit the residents in a CSV or XLSX file. If any row is wrong, none is admitted."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="with the columns Name, Unit and Room, and others if you wish")
        parser.add_argument("--dry-run", action="store_true", help="print the rows as understood, and save nothing")
        parser.add_argument("--dates", choices=[each.value for each in Order], default="", help="how 03/04/2026 reads")
        parser.add_argument("--encoding", type=_encoding, default="utf-8", help="of a CSV file, such as cp1252")
        parser.add_argument(
            "--column",
            type=_column,
            action="append",
            default=[],
            metavar="HEADING=MEANING",
            help="what a column holds, such as name, bed or ignored. Its number, from 1, can stand for its heading",
        )
        parser.add_argument("--deal-beds", action="store_true", help="give out a shared room's beds in row order")
        parser.add_argument(
            "--stop-room-mates",
            action="store_true",
            help="admit someone although their room-mate is then not monitored until they too have a consent",
        )

    def handle(self, *, file: Path, dry_run: bool, dates: str, encoding: str, **options: Any) -> None:
        from healthcare.workflows.importing import services
        from healthcare.workflows.importing.plan import Answers
        from healthcare.workflows.importing.table import read

        try:
            with file.open("rb") as stream:
                table = read(stream, encoding)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except ValidationError as error:
            raise CommandError(f"{file}: {error.messages[0]} See --help.") from error
        answers = Answers(_meanings(table, options["column"]), dates, options["deal_beds"], options["stop_room_mates"])
        for number, (heading, meaning) in enumerate(zip(table.headings, answers.meanings, strict=True), start=1):
            self.stdout.write(f"Column {number}, {heading or 'no heading'}: {meaning.value}")
        call_command("migrate", verbosity=0)  # As `mien serve` does, which may not have run yet.
        plan = (services.preview if dry_run else services.carry_out)(table, answers)
        for entry in plan.entries:
            self.stdout.write(_line(entry))
        if not plan.is_sound:
            faults = _faults(plan, may_stop=answers.stop_room_mates)
            raise CommandError("\n  ".join([f"Nothing was imported from {file}. Mend this, or see --help:", *faults]))
        self.stdout.write("\n".join(_summary(plan, dry_run=dry_run)))


def _meanings(table: Table, said: list[tuple[str, Meaning]]) -> list[Meaning]:
    meanings, headings = table.likely_meanings(), [heading.casefold() for heading in table.headings]
    for name, meaning in said:
        if not (found := [index for index, each in enumerate(headings) if name.casefold() in (each, str(index + 1))]):
            raise CommandError(f"No column is headed {name}. The file has: {', '.join(table.headings)}.")
        for index in found:
            meanings[index] = meaning
    return meanings


def _line(entry: ResidentRecord) -> str:
    said = ("unit", "room", "bed", "admitted", "born", "reference", "conditions")
    facts = "; ".join(f"{column} {value}" for column in said if (value := getattr(entry, column)))
    verdict = "wrong" if entry.faults else "known" if entry.already_here else "skip" if entry.left_out else "new"
    return f"{verdict:<6}{entry.name or f'Row {entry.number}'}: {facts}. {entry.already_here}{entry.left_out}".rstrip()


def _faults(plan: Plan, *, may_stop: bool) -> list[str]:
    faults = [*plan.column_faults, *(f"Row {each.number}: {fault}" for each in plan.faulty for fault in each.faults)]
    if plan.column_faults or plan.needs_beds:
        faults.append("To say what a column holds, add --column HEADING=MEANING.")
    if plan.needs_beds:
        faults.append("To give out beds in the order of the rows, add --deal-beds.")
    if plan.stopped and not may_stop:
        faults.append("To let that monitoring stop, add --stop-room-mates.")
    return faults


def _summary(plan: Plan, *, dry_run: bool) -> list[str]:
    units, rooms = plan.building.new_units, plan.building.new_rooms
    return [
        *(f"New bed: {bed}, {bed.room.unit}." for bed in plan.building.added_beds),
        *(f"Not monitored until a room-mate agrees: {stay.resident.name}, {stay.where}." for stay in plan.stopped),
        f"{'Would admit' if dry_run else 'Admitted'}: {len(plan.new)}. Already in Mien: {len(plan.already_here)}. "
        f"New rooms: {len(rooms)}. New units: {', '.join(map(str, units)) or 'none'}. Left out: {len(plan.left_out)}.",
    ]


def _column(text: str) -> tuple[str, Meaning]:
    from healthcare.workflows.importing.columns import Meaning  # Too slow for `--help`.

    heading, _, meaning = (part.strip() for part in text.rpartition("="))
    if not heading or meaning.casefold() not in Meaning.values:
        raise argparse.ArgumentTypeError(f"write HEADING=MEANING, with one of {', '.join(Meaning.values)}")
    return heading, Meaning(meaning.casefold())


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"{name} is not a text encoding") from error
    return name
