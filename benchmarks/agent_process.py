"""A real `mien-agent` process, watched through its log and from outside."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Thread
from uuid import UUID

import psutil

from devices.config import Config, checked
from devices.config_file import replacing, to_toml
from harness.installation import script

_CAPTURED = re.compile(r"saw face, in report (\S+) ")


class AgentProcess:
    """`clips` are the ids of all that it has captured, through every restart."""

    def __init__(self, folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> None:
        self.clips: list[UUID] = []
        self._folder, self._arguments, self._environment = folder, arguments, os.environ | dict(environment or {})
        self._start()

    @classmethod
    def replaying(cls, folder: Path, server: str, tokens: Sequence[str], **replay: object) -> "AgentProcess":
        """`mien-agent run`, with a sensor for each token."""
        sensors = [{"token": token, "replay": replay} for token in tokens]
        with replacing(folder / "agent.toml") as file:
            file.write(to_toml(checked(Config, {"server": server, "spool": folder / "spool", "sensors": sensors})))
        return cls(folder, "run", "--config=agent.toml")

    def has_captured(self, count: int) -> bool:
        if len(self.clips) < count and self._process.poll() is not None:
            raise RuntimeError(f"The agent ended with status {self._process.returncode}: {self._last_line}")
        return len(self.clips) >= count

    def kill_and_restart(self) -> None:
        self._process.kill()
        self.close()
        self._start()

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()
        self._reader.join()

    def cpu_s(self) -> float:
        times = psutil.Process(self._process.pid).cpu_times()
        return times.user + times.system

    def memory_mb(self, kind: str) -> float:
        """`VmRSS` is what is resident now, and `VmHWM` the most that ever was."""
        [kib] = re.findall(rf"{kind}:\s+(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())
        return int(kib) * 1024 / 1e6

    def _start(self) -> None:
        command = [script("mien-agent"), *self._arguments, "--verbose"]
        self._process = subprocess.Popen(
            command, cwd=self._folder, env=self._environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        self._last_line = ""
        self._reader = Thread(target=self._read_log)
        self._reader.start()

    def _read_log(self) -> None:
        assert self._process.stderr
        with self._process.stderr as log:
            for line in log:
                self._last_line = line.decode()
                self.clips += map(UUID, _CAPTURED.findall(self._last_line))
