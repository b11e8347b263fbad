"""How many frames an AVI or MP4 says that it shows. Decoders pass over a damaged frame, and say nothing."""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def frames_stated(path: Path) -> int:
    """0 if the file does not say."""
    with path.open("rb") as file, suppress(struct.error, StopIteration):
        start = file.read(12)
        if start.startswith(b"RIFF"):
            return _in_avi(file)
        if start[4:8] == b"ftyp":
            return _in_mp4(file)
    return 0


def _in_avi(file: BinaryIO) -> int:
    """By its index, because its header also counts the empty chunks that only fill time."""
    name, length = b"", 0
    while name != b"idx1":
        file.seek(length + length % 2, os.SEEK_CUR)
        name, length = struct.unpack("<4sI", file.read(8))
    entries = struct.iter_unpack("<2s2s8xI", _at_most(file, length))
    streams = [stream for stream, kind, size in entries if kind in (b"dc", b"db") and size]
    return streams.count(next(iter(streams)))


def _in_mp4(file: BinaryIO) -> int:
    def numbers(box: range, *path: bytes, layout: str) -> tuple[int, ...]:
        """From the first box at that path, or zeros if there is none. One with 64-bit times is not read."""
        if (found := next(_boxes(file, box, *path), None)) is None:
            return struct.unpack(layout, bytes(struct.calcsize(layout)))
        file.seek(found.start)
        if file.read(4)[:1] != b"\0":
            raise struct.error
        return struct.unpack(layout, file.read(struct.calcsize(layout)))

    movie = next(_boxes(file, range(file.seek(0, os.SEEK_END)), b"moov"))
    tracks, video = _boxes(file, movie, b"trak"), (int.from_bytes(b"vide"),)
    track = next(each for each in tracks if numbers(each, b"mdia", b"hdlr", layout=">4xI") == video)
    table = next(_boxes(file, track, b"mdia", b"minf", b"stbl"))
    [frames], [gap] = numbers(table, b"stsz", layout=">4xI"), numbers(table, b"stts", layout=">8xI")
    first_delay, second_delay = numbers(table, b"ctts", layout=">8xI4xI")
    starts_at = min(first_delay, gap + second_delay)  # Frames are not stored in the order in which they are shown.
    [movie_hz] = numbers(movie, b"mvhd", layout=">8xI")
    track_hz, ticks = numbers(track, b"mdia", b"mdhd", layout=">8xII")
    edits, shown_for, shown_from = numbers(track, b"edts", b"elst", layout=">III")
    # A video that was trimmed without encoding it again keeps frames that it does not show.
    shows_all = edits == 1 and shown_from <= starts_at and (shown_for + 1) * track_hz >= ticks * movie_hz
    return frames if shows_all or not edits else 0


def _boxes(file: BinaryIO, within: range, name: bytes, *inner: bytes) -> Iterator[range]:
    """Where the contents lie of each box at that path."""
    at = within.start
    while at < within.stop:
        file.seek(at)
        length, found = struct.unpack(">I4s", file.read(8))
        if length == 1:
            [length] = struct.unpack(">Q", file.read(8))
        contents = range(file.tell(), min(at + length, within.stop) if length else within.stop)
        if found == name:
            yield from _boxes(file, contents, *inner) if inner else [contents]
        at = contents.stop


def _at_most(file: BinaryIO, length: int) -> bytes:
    """A damaged length must not ask for gigabytes."""
    return file.read(min(length, os.fstat(file.fileno()).st_size))
