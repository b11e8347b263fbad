"""One file to the arrays that it holds, in the file's own units. Sizes are checked before anything is decoded."""

import json
import math
import re
import struct
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.camera import check_size
from recognition.errors import InputError

if TYPE_CHECKING:
    from tifffile import TiffFile, TiffPage

SUFFIXES = (".png", ".pgm", ".tif", ".tiff", ".npy")
MAX_PICTURE_BYTES = 256 << 20

_COLOUR = "it is a colour picture, which has lost the distances. Export the raw 16-bit depth instead."
_DAMAGED = "it is damaged or cut short. Copy or export it again."
_ODD_TIFF = "it is cut short, or a kind of TIFF that Mien cannot decode. Save 16-bit integers or 32-bit floats, in LZW."
_TIFF_MAGIC = (b"II", b"MM")
_GAP = rb"(?:\s|#[^\n]*\n)+"
_PGM_HEADER = re.compile(rb"P([2356])%b(\d{1,9})%b(\d{1,9})%b(\d{1,5})\s" % (_GAP, _GAP, _GAP))


def read_frames(path: Path) -> Iterator[NDArray[Any]]:
    """Each (height, width) frame in the file. A TIFF or `.npy` file may hold many, and they are read one by one."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"it is not a kind of file that Mien reads. Give a recording, or frames as {', '.join(SUFFIXES)}."
        )
    yield from map(_as_depth, _arrays(path) if path.suffix.lower() == ".npy" else _pictures(path))


def _as_depth(frame: NDArray[Any]) -> NDArray[Any]:
    if frame.ndim != 2:
        raise InputError(_COLOUR)
    if frame.dtype.kind not in "uif":
        raise InputError(f"it holds values of type {frame.dtype}, and depth must be numbers.")
    if frame.dtype.itemsize == 1:
        raise InputError("it is an 8-bit picture, too coarse for a face. Export the raw 16-bit depth instead.")
    return frame


def _arrays(path: Path) -> Iterator[NDArray[Any]]:
    # Mapped anew for each frame, since a mapping keeps in memory all that has been read through it.
    for index in range(len(_mapped(path))):
        yield _mapped(path)[index]


def _mapped(path: Path) -> NDArray[Any]:
    try:
        stack = np.lib.format.open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # The header is Python source, and NumPy lets its parser's many errors through.
        raise InputError("it is not a whole .npy file of numbers. Write it with numpy.save.") from error
    if stack.offset + stack.nbytes != path.stat().st_size:
        raise InputError("it holds more than its header describes. Write all its frames with one numpy.save.")
    if stack.ndim > 2 and stack.shape[-1] in (3, 4):
        raise InputError(_COLOUR)
    frames = stack[..., 0] if stack.ndim > 2 and stack.shape[-1] == 1 else stack
    if frames.ndim not in (2, 3) or frames.size == 0:
        raise InputError(f"its shape is {stack.shape}. Give (height, width) or (frames, height, width).")
    check_size(width=frames.shape[-1], height=frames.shape[-2])
    return np.asarray(frames if frames.ndim == 3 else frames[None])


def _pictures(path: Path) -> Iterator[NDArray[Any]]:
    if path.stat().st_size > MAX_PICTURE_BYTES:
        raise InputError(f"it is over the limit of {MAX_PICTURE_BYTES >> 20} MB. Split it, or save it as .npy.")
    # Decoded from memory, because OpenCV cannot open a non-ASCII path on every system.
    data = path.read_bytes()
    undecodable = _ODD_TIFF if data.startswith(_TIFF_MAGIC) else _DAMAGED
    for page, (width, height) in enumerate(_page_sizes(data)):
        check_size(width, height)
        try:
            _, decoded = cv2.imdecodemulti(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED, range=(page, page + 1))
        except cv2.error as error:
            raise InputError(undecodable) from error
        if not decoded:
            raise InputError(undecodable)
        yield decoded[0]


def _page_sizes(data: bytes) -> list[tuple[int, int]]:
    """Widths and heights from the headers alone. The contents decide the format, as they do for OpenCV."""
    if data.startswith(b"\x89PNG") and len(data) >= 24:
        return [struct.unpack_from(">II", data, 16)]
    if header := _PGM_HEADER.match(data):
        return [_pgm_size(header, data[header.end() :])]
    if data.startswith(_TIFF_MAGIC):
        return _tiff_page_sizes(data)
    raise InputError("it is not a PNG, PGM or TIFF picture, whatever its name says." if data else "it is empty.")


def _pgm_size(header: re.Match[bytes], body: bytes) -> tuple[int, int]:
    kind, width, height, greatest = map(int, header.groups())
    check_size(width, height)
    if kind in (3, 6):
        raise InputError(_COLOUR)
    if kind == 5:
        pixel_bytes = width * height * (2 if greatest > 255 else 1)
        is_whole = len(body) >= pixel_bytes and body[pixel_bytes:] in (b"", b"\n", b"\r\n")
    else:
        is_whole = body[-1:].isspace() and len(re.sub(rb"#.*", b"", body).split()) == width * height
    if not is_whole:
        raise InputError("it is cut short, or holds more than its header describes. Save one frame in each PGM.")
    return width, height


def _tiff_page_sizes(data: bytes) -> list[tuple[int, int]]:
    import tifffile  # Here, because it would take 2.5 MB of every agent.

    try:
        with tifffile.TiffFile(BytesIO(data)) as tiff:
            pages = list(_tiff_pages(tiff))
            sizes = [(int(page.imagewidth), int(page.imagelength)) for page in pages]
            ends = [sum(part) for page in pages for part in zip(page.dataoffsets, page.databytecounts, strict=True)]
            # tifffile stops without an error at a link that leads out of the file. The last link must be zero.
            last_link = data[tiff.pages.next_page_offset :][: tiff.tiff.offsetsize]
            is_whole = max(ends) <= len(data) and last_link == bytes(tiff.tiff.offsetsize)
            is_whole &= _pixels_described(tiff) <= sum(page.size for page in pages)
    except Exception as error:  # tifffile has no one error for a damaged file.
        raise InputError(_DAMAGED) from error
    if not is_whole:
        raise InputError(_DAMAGED)
    return sizes


def _tiff_pages(tiff: "TiffFile") -> Iterator["TiffPage"]:
    seen = set()
    for page in tiff.pages:
        if page.offset in seen:  # tifffile would go round for ever.
            raise ValueError("A page links to an earlier one.")
        seen.add(page.offset)
        yield page.aspage()


def _pixels_described(tiff: "TiffFile") -> int:
    """ImageJ and tifffile note in the first page how much a stack holds. Other writers do not."""
    first = tiff.pages.first
    if first.is_shaped and first.description.startswith("{"):
        return int(math.prod(json.loads(first.description)["shape"]))
    return int((tiff.imagej_metadata or {}).get("images", 0)) * first.size
