"""How long it takes to import a spreadsheet of residents into an empty home, and how that grows with its length."""

import csv
import io
import time
from datetime import date, timedelta
from tempfile import TemporaryDirectory

import openpyxl

from benchmarks.installation import environment_with, office_of

ROWS = 2000
TRIES = 3


def run() -> dict[str, object]:
    with TemporaryDirectory(prefix="mien-") as folder, office_of(environment_with(MIEN_DATA_DIR=folder)) as office:
        few, many = (office.submit(_seconds_to_import, _as_csv(count), count).result() for count in (ROWS // 10, ROWS))
        workbook = office.submit(_seconds_to_import, _as_xlsx(ROWS), ROWS).result()
    return {
        "seconds_for_2000_rows": round(many, 3),
        "growth_at_10x": round(many / few, 1),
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
    """From the file's bytes to the commit, into a home that is emptied before each try. The best try counts."""
    from django.core.management import call_command

    from healthcare.home.models import Place, Room, Unit  # Models can be imported only in the office.
    from healthcare.residents.models import Resident
    from healthcare.workflows.importing import services, table

    call_command("migrate", verbosity=0)
    tries = []
    for _ in range(TRIES):
        for model in (Resident, Place, Room, Unit):
            model.objects.all().delete()
        started = time.perf_counter()
        services.carry_out(table.read(io.BytesIO(data)))
        tries.append(time.perf_counter() - started)
        if Resident.objects.count() != count:
            raise RuntimeError(f"{Resident.objects.count()} of {count} rows were imported.")
    return min(tries)
