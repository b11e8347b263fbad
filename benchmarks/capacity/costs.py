"""What a running home uses: processor time and memory by program, and the database's room."""

from contextlib import suppress

import psutil
from django.db import connection

from harness.stress.home import PROGRAMS, Home
from healthcare.ingest.models import Receipt
from healthcare.timeline.models import Day, Observation, QuarterHour


def cpu_s(home: Home) -> dict[str, float]:
    own, served = psutil.Process(), {home.mien.pid, *(server.pid for server in home.servers.values())}
    generator = [own, *(child for child in own.children() if child.pid not in served)]
    return {name: _cpu_s(processes) for name, processes in (_programs(home) | {"generator": generator}).items()}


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
    programs = {program: home.processes(program) for program in PROGRAMS}
    return programs | {name: [main, *main.children()] for name, main in servers.items()}


def _cpu_s(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
