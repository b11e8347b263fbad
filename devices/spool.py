"""Reports wait here, a file each, until the server has acknowledged them."""

import errno
import fcntl
import logging
import os
from bisect import insort
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from devices import wire
from recognition.errors import InputError

MAX_BYTES = 64 << 20
MAX_AGE = timedelta(hours=6)

log = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class SpooledReport:
    captured_at: datetime
    path: Path
    size_bytes: int = field(compare=False)


class Spool:
    """One sensor's reports. Past `max_bytes` or `MAX_AGE` the oldest go, and are counted in `dropped`.

    Unless `ages_known`, what an earlier run left is dropped too: it could be filed under the wrong time or resident.
    """

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES, *, ages_known: bool = True) -> None:
        self.dropped = 0
        with suppress(OSError, ValueError):
            self.dropped = int((folder / "dropped").read_text())
        self._folder = folder
        self._max_bytes = max_bytes
        self._entries: list[SpooledReport] = []
        for half_written in folder.glob("*.partial"):
            half_written.unlink()
        for path in folder.glob("*.report"):
            self._adopt(path)
        for entry in [] if ages_known else list(self._entries):
            self.drop(entry)

    def __len__(self) -> int:
        return len(self._entries)

    def newest(self) -> SpooledReport | None:
        return self._entries[-1] if self._entries else None

    def add(self, report: wire.Report, packed: bytes) -> None:
        body = wire.join(report, packed)
        self._make_room(len(body), now=report.captured_at)
        path = self._folder / f"{report.id}.report"
        partial = path.with_suffix(".partial")
        try:
            self._write(partial, body)
            partial.replace(path)
        except OSError as error:
            log.warning("A report is lost, because %s cannot be written: %s.", self._folder, error.strerror)
            self._count_a_loss()
            with suppress(OSError):
                partial.unlink()
        else:
            insort(self._entries, SpooledReport(report.captured_at, path, len(body)))

    def read(self, entry: SpooledReport) -> tuple[wire.Report, bytes] | None:
        """None if the file is gone or damaged, in which case it is dropped."""
        try:
            return wire.split(entry.path.read_bytes())
        except (OSError, wire.WireError):
            self.drop(entry)
            return None

    def remove(self, entry: SpooledReport) -> None:
        entry.path.unlink(missing_ok=True)
        self._entries.remove(entry)

    def drop(self, entry: SpooledReport) -> None:
        self.remove(entry)
        self._count_a_loss()

    def erase(self, forbidden: Callable[[datetime], bool]) -> None:
        """Remove what should not have been captured, which is no loss."""
        for entry in [entry for entry in self._entries if forbidden(entry.captured_at)]:
            self.remove(entry)

    def _write(self, path: Path, body: bytes) -> None:
        """If the memory or disk fills before the spool does, the oldest reports make way."""
        while True:
            try:
                path.write_bytes(body)
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT) or not self._entries:
                    raise
                self.drop(self._entries[0])
            else:
                return

    def _count_a_loss(self) -> None:
        self.dropped += 1
        with suppress(OSError):  # Kept in a file, so that a restart before the next report does not hide it.
            (self._folder / "dropped").write_text(str(self.dropped))

    def _make_room(self, size_bytes: int, now: datetime) -> None:
        excess = sum(entry.size_bytes for entry in self._entries) + size_bytes - self._max_bytes
        for entry in list(self._entries):
            if excess > 0 or not now - MAX_AGE <= entry.captured_at <= now:
                excess -= entry.size_bytes
                self.drop(entry)

    def _adopt(self, path: Path) -> None:
        body = path.read_bytes()
        try:
            insort(self._entries, SpooledReport(wire.split(body)[0].captured_at, path, len(body)))
        except wire.WireError:
            path.unlink()
            self._count_a_loss()


@contextmanager
def claim(root: Path, sensors: Collection[str]) -> Iterator[list[Path]]:
    """A private folder under `root` for each sensor, held by this process alone.

    Reports of any other sensor are deleted: they could never be sent, and they hold faces.
    """
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(root, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"The spool {root} cannot be used: {error.strerror}.") from error
    try:
        if os.fstat(lock).st_uid != os.getuid():
            raise InputError(f"The spool {root} belongs to another user. Choose another folder.")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(f"Another agent is using the spool {root}. Give each agent its own.") from error
        folders = [root / f"sensor-{sensor}" for sensor in sensors]
        for folder in folders:
            folder.mkdir(mode=0o700, exist_ok=True)
        for path in root.glob("sensor-*/*"):
            if path.parent not in folders and path.suffix in (".report", ".partial"):
                path.unlink()
        yield folders
    finally:
        os.close(lock)
