"""Whether a video is whole, by the lengths and checksums in it. Decoders stop early at a cut, and say nothing."""

import os
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from recognition.errors import InputError

BLOCK_BYTES = 1 << 20

_EBML, _SEGMENT, _CRC_32 = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\xbf\x84"
# Matroska's SeekHead, Info, Tracks, Cluster, Cues, Attachments, Chapters, Tags, Void and CRC-32.
_IN_A_SEGMENT = "114d9b74 1549a966 1654ae6b 1f43b675 1c53bb6b 1941a469 1043a770 1254c367 ec bf"


def check_whole(path: Path) -> None:
    """The contents decide the kind. One that is not known here is left to its decoder."""
    with path.open("rb") as file:
        start, size = file.read(16), os.fstat(file.fileno()).st_size
        file.seek(0)
        try:
            is_whole = not (walk := _walk_for(start)) or walk(file, size)
        except EOFError:
            is_whole = False
    if not is_whole:
        raise InputError("it is damaged or cut short, so part of the recording is missing. Copy it again.")


def _walk_for(start: bytes) -> Callable[[BinaryIO, int], bool] | None:
    if start.startswith(_EBML):
        return _matroska_is_whole
    if start.startswith(b"RIFF"):
        return _avi_is_whole
    return _mp4_is_whole if start[4:8] == b"ftyp" else None


def _matroska_is_whole(file: BinaryIO, size: int) -> bool:
    _, header_bytes = _element(file)
    file.seek(header_bytes or 0, os.SEEK_CUR)
    name, length = _element(file)
    end = size if length is None else file.tell() + length
    if name != _SEGMENT or end != size:
        return False
    while file.tell() < end:
        name, length = _element(file)
        if name.hex() not in _IN_A_SEGMENT.split():
            return False
        if length is None:
            return True  # It was written as a stream, and does not say how much follows.
        following = file.tell() + length
        if following > end or (len(name) == 4 and not _matches_its_checksum(file, length)):
            return False
        file.seek(following)
    return True


def _element(file: BinaryIO) -> tuple[bytes, int | None]:
    """The id of an EBML element, and its length if that is known."""
    name, length = _variable_bytes(file), _variable_bytes(file)
    all_ones = (1 << 7 * len(length)) - 1
    value = int.from_bytes(length) & all_ones
    return name, None if value == all_ones else value


def _variable_bytes(file: BinaryIO) -> bytes:
    """Each leading zero of the first byte stands for one more byte."""
    first = _read(file, 1)
    return first + _read(file, 8 - first[0].bit_length())


def _matches_its_checksum(file: BinaryIO, length: int) -> bool:
    """True of an element that has none."""
    if length < 6 or _read(file, 2) != _CRC_32:
        return True
    stated, found = int.from_bytes(_read(file, 4), "little"), 0
    for done in range(6, length, BLOCK_BYTES):
        found = zlib.crc32(_read(file, min(BLOCK_BYTES, length - done)), found)
    return found == stated


def _avi_is_whole(file: BinaryIO, size: int) -> bool:
    """A long one has several RIFF chunks."""
    while file.read(4) == b"RIFF":
        length = int.from_bytes(_read(file, 4), "little")
        if file.seek(length, os.SEEK_CUR) > size:
            return False
    return True


def _mp4_is_whole(file: BinaryIO, size: int) -> bool:
    at = 0
    while at < size:
        file.seek(at)
        length, name = struct.unpack(">I4s", _read(file, 8))
        if not name.isalnum():
            return True  # Some phones append notes of their own.
        at += (int.from_bytes(_read(file, 8)) if length == 1 else length) or size - at
    return at == size


def _read(file: BinaryIO, size: int) -> bytes:
    if len(data := file.read(size)) < size:
        raise EOFError
    return data
