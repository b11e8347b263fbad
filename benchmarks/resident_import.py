"""How long it takes to import a spreadsheet of residents into an empty home, and how that grows with its length."""

import csv
import io
import time
from datetime import date, timedelta
from statistics import mean, median
from tempfile import TemporaryDirectory

import openpyxl
from django.core.management import call_command

from benchmarks.installation import environment_with, office_of

ROWS = 2000
ROUNDS = 5


def run() -> dict[str, object]:
    with TemporaryDirectory(prefix="mien-") as folder, office_of(environment_with(MIEN_DATA_DIR=folder)) as office:
        office.submit(call_command, "migrate", verbosity=0).result()

        def seconds(file: bytes, count: int, *, times: int = 1) -> float:
            return mean(office.submit(_seconds_to_import, file, count).result() for _ in range(times))

        # Both sizes run for about as long in each round, so that a busy machine slows them alike.
        short, long = _as_csv(ROWS // 10), _as_csv(ROWS)
        rounds = [(seconds(short, ROWS // 10, times=10), seconds(long, ROWS)) for _ in range(ROUNDS)]
        workbook = seconds(_as_xlsx(ROWS), ROWS)
    return {
        "seconds_for_2000_rows": round(median(many for _, many in rounds), 3),
        "growth_at_10x": round(median(many / few for few, many in rounds), 1),
        "seconds_for_2000_xlsx_rows": round(workbook, 3),
    }


def _lines(count: int) -> list[list[object]]:
    """Units of 50 residents in rooms for two, with every column filled."""
    lines: list[list[object]] = [["Name", "Unit", "Room", "Admitted", "Date of birth", "Reference", "Conditions"]]
    for index in range(count):
        admitted, born = date(2019, 1, 1) + timedelta(index), date(1930, 1, 1) + timedelta(3 * index)
        lines.append([f"Zoë {index}", f"Unit {index // 50}", index // 2 + 1, admitted, born, f"R{index}", "Stroke"])
    return lines


def _as_csv(count: int) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(_lines(count))
    return text.getvalue().encode()


def _as_xlsx(count: int) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for line in _lines(count):
        sheet.append(line)
    book.save(file)
    return file.getvalue()


def _seconds_to_import(data: bytes, count: int) -> float:
    """From the file's bytes to the commit, into a home that is emptied first."""
    from healthcare.home.models import Place, Room, Unit  # Models can be imported only in the office.
    from healthcare.residents.models import Resident
    from healthcare.workflows.importing import services, table

    for model in (Resident, Place, Room, Unit):
        model.objects.all().delete()
    started = time.perf_counter()
    services.carry_out(table.read(io.BytesIO(data)))
    seconds = time.perf_counter() - started
    if Resident.objects.count() != count:
        raise RuntimeError(f"{Resident.objects.count()} of {count} rows were imported.")
    return seconds
