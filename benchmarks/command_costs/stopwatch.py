import os
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from tempfile import TemporaryFile

from harness.installation import environment_with, script


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: int | None = None


def cost_of(program: str, *arguments: object, env: Mapping[str, str] | None = None, status: int = 0) -> Cost:
    """Of a command in a new process, from its start to its end."""
    with TemporaryFile() as output:
        started = time.perf_counter()
        command = [script(program), *map(str, arguments)]
        process = subprocess.Popen(command, env=env or environment_with(), stdout=output, stderr=output)
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            output.seek(0)
            raise RuntimeError(f"{command} ended with status {process.returncode}:\n{output.read().decode()}")
    return Cost(round(seconds, 2), usage.ru_maxrss // 1024)
