"""The computer that is being set up: this one, or a system in a folder."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from recognition.errors import InputError
from recognition.files.folders import blaming

ENVIRONMENT = "/opt/mien"
PROGRAM = f"{ENVIRONMENT}/bin/mien-agent"


@dataclass(frozen=True)
class Computer:
    root: Path
    is_running: bool
    """In a system that is not, no service is started or stopped."""

    @classmethod
    def at(cls, root: Path) -> Self:
        if os.geteuid():
            raise InputError("This changes the system, so run it as root, with sudo.")
        os.umask(0o022)  # Whatever root's own is, the agent's user must be able to read what is installed.
        return cls(root.resolve(), is_running=root.resolve() == Path("/"))

    def __truediv__(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def write(self, path: str, text: str) -> None:
        with blaming(file := self / path):
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f".{file.name}.draft")
            draft.write_text(text, encoding="utf-8")
            draft.replace(file)

    def ids_of(self, user: str) -> tuple[int, int] | None:
        """The user's number, and their group's."""
        passwd = self / "/etc/passwd"
        rows = (line.split(":") for line in passwd.read_text(encoding="utf-8").splitlines()) if passwd.exists() else ()
        return next(((int(row[2]), int(row[3])) for row in rows if row[0] == user), None)

    def run(self, *command: str | Path, may_fail: bool = False) -> str:
        """Returns what it printed."""
        words = [str(word) for word in command]
        try:
            result = subprocess.run(
                words, cwd="/", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        except OSError as error:
            raise InputError(f"{words[0]} cannot be run: {error.strerror}.") from error
        output = result.stdout.decode(errors="replace").strip()
        if result.returncode and not may_fail:
            raise InputError(f"`{shlex.join(words)}` failed:\n{output[-2000:]}")
        return output
