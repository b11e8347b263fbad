"""Reading from another process that may hang or die. Decoders and drivers run there, where they can be killed."""

import os
import select
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from recognition.errors import InputError


def read_exactly(pipe: int, size: int, patience_s: float | None = None) -> bytearray:
    """Raises `EOFError` if the pipe ends first, and `TimeoutError` if it is silent for `patience_s`."""
    data = bytearray(size)
    unfilled = memoryview(data)
    while unfilled:
        if not select.select([pipe], [], [], patience_s)[0]:
            raise TimeoutError
        if not (count := os.readv(pipe, [unfilled])):
            raise EOFError
        unfilled = unfilled[count:]
    return data


class Child:
    """A program whose output is read. If it fails, the last line that it printed as an error is the cause."""

    def __init__(self, name: str, command: Sequence[str], patience_s: float) -> None:
        self._name, self._patience_s = name, patience_s
        self._errors = TemporaryFile()  # noqa: SIM115  # Closed with the child.
        self._process = subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
        )

    def prompt(self) -> None:
        """Send an empty line. If the program has ended, the next `read` says why."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(b"\n")

    def read(self, size: int) -> bytearray:
        """Raises `EOFError` once the program has ended well, and `InputError` if it failed or hangs."""
        assert self._process.stdout
        try:
            try:
                return read_exactly(self._process.stdout.fileno(), size, self._patience_s)
            except EOFError:
                if self._process.wait(self._patience_s):
                    raise InputError(self._cause()) from None
                raise
        except (TimeoutError, subprocess.TimeoutExpired) as error:
            raise InputError(f"{self._name} hung for {self._patience_s:g} s, and was stopped.") from error

    def close(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # Inside a stuck USB call, not even a kill ends it at once.
            self._process.wait(1)
        for file in filter(None, (self._process.stdin, self._process.stdout, self._errors)):
            file.close()

    def _cause(self) -> str:
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 1000))
        lines = self._errors.read().decode(errors="replace").strip().splitlines()
        status = self._process.returncode
        return lines[-1] if lines and status > 0 else f"{self._name} crashed (status {status})."
