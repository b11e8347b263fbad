"""What a running home uses: processor time and memory by program, and the database's room."""

import os
from contextlib import suppress

import psutil
from django.db import connection

from benchmarks.capacity.read_timer.sitecustomize import LOG
from harness.installation import PROGRAMS
from harness.stress.home import Home
from healthcare.ingest.models import Receipt
from healthcare.timeline.models import Day, Observation, QuarterHour

GENERATOR = "generator"
"""The benchmark's own processes: the rooms, the screens, and the shell that watches the database."""


def cpu_s(home: Home) -> dict[str, float]:
    generator = [psutil.Process(), psutil.Process(home.mien.call(os.getpid))]
    return {name: _cpu_s(processes) for name, processes in (_programs(home) | {GENERATOR: generator}).items()}


def readings_cpu_s(home: Home) -> list[float]:
    """Of each call of `Reader.read` so far. The reader's time in `cpu_s` includes these."""
    return [float(line) for line in (home.mien.folder / LOG).read_text().splitlines()]


def memory_mb(home: Home) -> dict[str, int]:
    """Pages that several processes share are divided among them."""
    spent = dict.fromkeys(programs := _programs(home), 0)
    for name, processes in programs.items():
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                spent[name] += round(process.memory_full_info().pss / 1e6)
    return spent


def in_postgresql() -> dict[str, object]:
    """For `Installation.call`. A row's bytes include its indexes."""
    sizes = {}
    with connection.cursor() as cursor:
        for table in (Receipt, Observation, QuarterHour, Day):
            cursor.execute("SELECT pg_total_relation_size(%s)", [table._meta.db_table])
            sizes[table.__name__] = cursor.fetchone()[0] // table.objects.count()
        cursor.execute("SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'")
        return {"connections": cursor.fetchone()[0], "bytes_a_row": sizes}


def _programs(home: Home) -> dict[str, list[psutil.Process]]:
    servers = {name: psutil.Process(server.pid) for name, server in home.servers.items()}
    programs = {program: home.mien.processes(program) for program in PROGRAMS}
    programs["supervisor"] = [psutil.Process(home.mien.pid)]
    return programs | {name: [main, *main.children()] for name, main in servers.items()}


def _cpu_s(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
