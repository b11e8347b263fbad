"""Lists of residents, written in a line or two, and what importing them does."""

import io

import openpyxl

from healthcare.workflows.importing import services
from healthcare.workflows.importing.plan import Answers
from healthcare.workflows.importing.table import read


def table_of(data):
    return read(io.BytesIO(data.encode() if isinstance(data, str) else data))


def imported(data, **answers):
    table = table_of(data)
    return services.carry_out(table, Answers(table.likely_meanings(), **answers))


def faults_of(data, **answers):
    return {entry.number: " ".join(entry.faults) for entry in imported(data, **answers).faulty}


def workbook(change=lambda sheet: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
        change(sheet)
    book.save(file)
    return file.getvalue()
