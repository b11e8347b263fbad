"""`mien` and `mien-agent`, for a home of a given size."""

import subprocess
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.command_costs.stopwatch import Cost, cost_of
from benchmarks.resident_import import write_residents
from harness import servers
from harness.installation import environment_with, free_port, script
from harness.shell import call_by_name, shell_of
from healthcare.operations.serve import listens
from recognition import SAMPLES


def costs(folder: Path, residents: int, clips: int) -> dict[str, Cost]:
    def home(name: str, **settings: str) -> dict[str, str]:
        return environment_with(MIEN_DATA_DIR=str(folder / name), **settings)

    old, backup = home("old"), folder / "backup.mien"
    mien = partial(cost_of, "mien", env=old)
    found = {"mien migrate, new": mien("migrate")}
    token = _call(old, "fill", residents)
    found["mien migrate, up to date"] = mien("migrate")
    found["mien backup, SQLite"] = mien("backup", backup)
    found["mien restore, SQLite"] = mien("restore", backup, env=home("new"))
    with servers.postgresql() as server:
        large = home("large", DATABASE_URL=server.url)
        found["mien restore, PostgreSQL"] = mien("restore", backup, env=large)
        found["mien backup, PostgreSQL"] = mien("backup", folder / "again.mien", env=large)
        if len({_call(each, "observations") for each in (old, home("new"), large)}) != 1:
            raise RuntimeError("A restore lost observations.")
    found["mien doctor"] = mien("doctor", status=1)  # Nothing is serving yet.
    found["mien password_link"] = mien("password_link", "administrator")
    found["mien metrics_token"] = mien("metrics_token")
    found["mien prepare"] = mien(
        "prepare", f"--passwords={folder}", f"--tls={folder}", env=home("new", MIEN_ALLOWED_HOSTS="localhost")
    )
    spreadsheet = write_residents(folder / "residents.csv", residents)
    found["mien import_residents"] = mien("import_residents", spreadsheet, env=home("imported"))

    port, paths = free_port(), [SAMPLES / "chair/happy"] * clips

    def replay() -> None:
        arguments = ["replay", f"http://127.0.0.1:{port}", *paths, "--once", f"--spool={folder / 'spool'}"]
        found["mien-agent replay"] = cost_of("mien-agent", *arguments, env=environment_with(MIEN_AGENT_TOKEN=token))

    found["mien run web, until it listens"] = to_listen(old, port, "run", "web", f"--bind=127.0.0.1:{port}")
    found["mien serve, until it listens"] = to_listen(old, port, "serve", f"--port={port}", then=replay)
    return found


def to_listen(env: Mapping[str, str], port: int, *arguments: str, then: Callable[[], None] = lambda: None) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen([script("mien"), *arguments], env=env, stdout=subprocess.DEVNULL) as server:
        try:
            while not listens(port):
                if server.poll() is not None:
                    raise RuntimeError(f"mien {arguments[0]} ended with status {server.returncode}.")
                time.sleep(0.02)
            seconds = time.perf_counter() - started
            then()
        finally:
            server.terminate()
    return Cost(round(seconds, 2))


def _call(environment: Mapping[str, str], function: str, *arguments: object) -> Any:
    """A child's peak memory counts its parent's, so this process must stay small, and imports no model."""
    with shell_of(environment) as shell:
        return shell.submit(call_by_name, f"benchmarks.small_home:{function}", *arguments).result()
