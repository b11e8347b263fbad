"""How many depth frames a RealSense recording says that it holds. The SDK ends at a damaged one without an error."""

import sqlite3
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from recognition.errors import InputError

DEPTH_TOPIC = "/Depth_0/image/data"
MAX_PART_BYTES = 1 << 20

_BAG = b"#ROSBAG V2.0\n"
_CHUNK_INFO, _CONNECTION = b"\x06", b"\x07"


def depth_frames_in(path: Path) -> int:
    try:
        with path.open("rb") as file:
            counts = _in_bag(file) if file.read(len(_BAG)) == _BAG else _in_database(path)
    except (sqlite3.Error, struct.error, KeyError, ValueError, OverflowError, StopIteration) as error:
        raise InputError("it is damaged or cut short, or is no RealSense recording. Copy it again.") from error
    return max((count for topic, count in counts.items() if DEPTH_TOPIC in str(topic)), default=0)


def _in_database(path: Path) -> dict[str, int]:
    query = "SELECT name, COUNT(*) FROM messages JOIN topics ON topics.id = topic_id GROUP BY topic_id"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
        [pages], [page_bytes], [verdict] = (
            database.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size", "integrity_check")
        )
        if verdict != "ok" or pages * page_bytes > path.stat().st_size:
            raise ValueError(verdict)
        return dict(database.execute(query))


def _in_bag(file: BinaryIO) -> dict[str, int]:
    """The index at the end of a ROS bag names each connection's topic, and counts its messages in each chunk."""
    start, _ = next(_records(file))
    file.seek(struct.unpack("<q", start[b"index_pos"])[0])
    topics, counts = {}, Counter[int]()
    for fields, data in _records(file):
        if fields[b"op"] == _CONNECTION:
            topics[int.from_bytes(fields[b"conn"], "little")] = fields[b"topic"].decode()
        elif fields[b"op"] == _CHUNK_INFO:
            counts.update(dict(struct.iter_unpack("<II", data)))
    return {topic: counts[connection] for connection, topic in topics.items()}


def _records(file: BinaryIO) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    parts = _parts(file)
    for header, data in zip(parts, parts, strict=True):
        yield dict(field.partition(b"=")[::2] for field in _parts(BytesIO(header))), data


def _parts(file: BinaryIO) -> Iterator[bytes]:
    """Each has its length before it."""
    while prefix := file.read(4):
        [length] = struct.unpack("<I", prefix)
        if len(part := file.read(min(length, MAX_PART_BYTES))) < length:
            raise ValueError(length)
        yield part
