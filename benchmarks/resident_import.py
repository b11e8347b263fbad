"""How long `mien import_residents` takes to fill an empty home, and how that grows with the file.

The command runs inside a process that has already started, so Python's start is not counted.
"""

import csv
import io
import time
from datetime import date, timedelta
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import openpyxl
from django.core.management import call_command

from harness.installation import environment_with
from harness.shell import shell_of

ROWS = 2000
ROUNDS = 5


def run(*, tiny: bool) -> dict[str, object]:
    rows, repeats = (20, 1) if tiny else (ROWS, ROUNDS)
    with TemporaryDirectory(prefix="mien-") as folder, shell_of(environment_with(MIEN_DATA_DIR=folder)) as shell:
        shell.submit(call_command, "migrate", verbosity=0).result()

        def seconds(count: int, *, suffix: str = ".csv", times: int = 1) -> float:
            file = write_residents(Path(folder, f"residents{suffix}"), count)
            return mean(shell.submit(_seconds_to_import, file, count).result() for _ in range(times))

        # Both sizes run for about as long in each round, so that a busy machine slows them alike.
        rounds = [(seconds(rows // 10, times=5), seconds(rows)) for _ in range(repeats)]
        workbook = seconds(rows, suffix=".xlsx")
    return {
        "seconds_for_2000_rows": round(median(many for _, many in rounds), 3),
        "growth_at_10x": round(median(many / few for few, many in rounds), 1),
        "seconds_for_2000_xlsx_rows": round(workbook, 3),
    }


def write_residents(file: Path, count: int) -> Path:
    """Units of 50 residents in rooms for two."""
    lines: list[list[object]] = [["Name", "Unit", "Room", "Bed", "Admitted", "Born", "Reference", "Conditions"]]
    for index in range(count):
        admitted, born = date(2019, 1, 1) + timedelta(index), date(1930, 1, 1) + timedelta(3 * index)
        where = [f"Unit {index // 50}", index // 2 + 1, "AB"[index % 2]]
        lines.append([f"Zoë {index}", *where, admitted, born, f"R{index}", "Stroke"])
    if file.suffix == ".csv":
        with file.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(lines)
    else:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line)
        book.save(file)
    return file


def _seconds_to_import(file: Path, count: int) -> float:
    from healthcare.home.models import Place, Room, Unit  # Models can be imported only in the shell.
    from healthcare.residents.models import Resident

    for model in (Resident, Place, Room, Unit):
        model.objects.all().delete()
    started = time.perf_counter()
    call_command("import_residents", file, stdout=io.StringIO())
    seconds = time.perf_counter() - started
    if Resident.objects.count() != count:
        raise RuntimeError(f"{Resident.objects.count()} of {count} rows were imported.")
    return seconds
