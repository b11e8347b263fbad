"""What an agent and the server say to each other: one `Report` a cycle, answered by a `Permission`.

The body of `POST /api/v1/clips`, with numbers little-endian:

    4 bytes   "MIEN"
    1 byte    the format's version
    2 bytes   the length of the header
    header    a `Report` as JSON
    frames    only with a clip: one zstd frame, holding the low byte of every depth and then the high bytes

Both sides ignore header fields that they do not know, so adding one needs no new version.
"""

import struct
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Annotated, Self
from uuid import UUID

import numpy as np
import zstandard
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError, model_validator

from recognition.camera import Intrinsics
from recognition.clip import FRAMES_PER_CLIP, Clip

PATH = "/api/v1/clips"
MEDIA_TYPE = "application/vnd.mien.report"
VERSION = 1

MAX_BODY_BYTES = 2 << 20
MAX_HEADER_BYTES = 4 << 10
MAX_UNPACKED_BYTES = 8 << 20
MAX_SIDE_PX = 2048

_MAGIC = b"MIEN"
_PREFIX = struct.Struct("<4sBH")


class WireError(ValueError):
    """A body that breaks the format. The message names the cause, and quotes nothing of the frames."""


class TooLargeError(WireError):
    """A body that is over one of the limits."""


def _in_utc(moment: datetime) -> datetime:
    # A computer without a battery starts in 1970. The bounds keep all arithmetic on these times from overflowing.
    if not 1969 <= moment.year <= 2200:
        raise ValueError("the year must be from 1969 to 2200")
    return moment.astimezone(UTC)


Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class Sight(StrEnum):
    """What the sensor saw in one cycle. Only `FACE` comes with a clip."""

    FACE = "face"
    NOBODY = "nobody"
    SEVERAL_PEOPLE = "several_people"
    FACE_NOT_VISIBLE = "face_not_visible"
    NOT_WATCHING = "not_watching"
    SENSOR_FAULT = "sensor_fault"


class Layout(BaseModel, frozen=True, allow_inf_nan=False):
    """The shape of a clip's frames, and their intrinsics in pixels."""

    frames: int = Field(ge=1, le=FRAMES_PER_CLIP)
    height: int = Field(ge=1, le=MAX_SIDE_PX)
    width: int = Field(ge=1, le=MAX_SIDE_PX)
    fx: float = Field(ge=50, le=10_000)
    fy: float = Field(ge=50, le=10_000)
    cx: float = Field(ge=-10_000, le=10_000)
    cy: float = Field(ge=-10_000, le=10_000)

    @classmethod
    def of(cls, clip: Clip) -> Self:
        frames, height, width = clip.frames_mm.shape
        camera = clip.intrinsics
        return cls(frames=frames, height=height, width=width, fx=camera.fx, fy=camera.fy, cx=camera.cx, cy=camera.cy)

    @property
    def unpacked_bytes(self) -> int:
        return 2 * self.frames * self.height * self.width


class Health(BaseModel, frozen=True):
    """`backlog` counts the reports that wait in the spool, and `dropped` those lost since the agent started."""

    agent_version: str = Field(default="", max_length=40, pattern=r"^[\w.+-]*$")
    backlog: Count = 0
    dropped: Count = 0


class Report(BaseModel, frozen=True):
    """One cycle of one sensor. The agent makes up `id`, and keeps it however often it sends the report.

    Both times are by the agent's clock, which may be wrong: `captured_by` corrects for that.
    """

    id: UUID
    captured_at: Moment
    sent_at: Moment
    sight: Sight
    layout: Layout | None = None
    health: Health = Health()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.sight is Sight.FACE) != (self.layout is not None):
            raise ValueError("a layout comes with the sight 'face', and with no other")
        if self.captured_at > self.sent_at:
            raise ValueError("captured_at is later than sent_at")
        return self

    def captured_by(self, received_at: datetime) -> datetime:
        """The capture time by the clock of whoever received the report at `received_at`."""
        return received_at - (self.sent_at - self.captured_at)


class Span(BaseModel, frozen=True):
    start: Moment
    end: Moment


class Permission(BaseModel, frozen=True):
    """The reply to every report: capture until `until`, but not in `pauses`. No `until` means no capture.

    Times are by the server's clock, which read `issued_at` as it answered.
    """

    issued_at: Moment
    until: Moment | None = None
    pauses: tuple[Span, ...] = ()

    def allows(self, after: timedelta) -> bool:
        """Whether the sensor may capture that long after the permission was issued."""
        moment = self.issued_at + after
        paused = any(pause.start <= moment < pause.end for pause in self.pauses)
        return self.until is not None and moment < self.until and not paused


def pack(clip: Clip) -> bytes:
    """The frames of a clip as they travel. High bytes vary little, so they compress far better kept together."""
    planes = np.ascontiguousarray(clip.frames_mm, dtype="<u2").view(np.uint8).reshape(-1, 2).T
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress(planes.tobytes())


def unpack(layout: Layout, packed: bytes) -> Clip:
    expected = layout.unpacked_bytes
    try:
        # zstandard trusts a size stated in the frame over `max_output_size`.
        if zstandard.frame_content_size(packed) not in (expected, -1):
            raise WireError(f"The frames do not unpack to the {expected} bytes that the layout describes.")
        decompressor = zstandard.ZstdDecompressor(max_window_size=MAX_UNPACKED_BYTES)
        raw = decompressor.decompress(packed, max_output_size=expected, allow_extra_data=False)
    except zstandard.ZstdError as error:
        raise WireError(f"The frames are not one whole zstd frame of {expected} bytes ({error}).") from error
    if len(raw) != expected:
        raise WireError(f"The frames unpack to {len(raw)} bytes, but the layout describes {expected}.")
    low, high = np.frombuffer(raw, np.uint8).reshape(2, layout.frames, layout.height, layout.width)
    frames_mm = (high.astype(np.uint16) << 8 | low).astype(np.uint16, copy=False)
    return Clip(frames_mm, Intrinsics(layout.fx, layout.fy, layout.cx, layout.cy))


def join(report: Report, packed: bytes = b"") -> bytes:
    """The body of a request: a report and, if it has a layout, what `pack` made of its clip."""
    header = report.model_dump_json(exclude_none=True).encode()
    return _PREFIX.pack(_MAGIC, VERSION, len(header)) + header + packed


def split(body: bytes) -> tuple[Report, bytes]:
    """The opposite of `join`. It checks everything but the frames themselves."""
    if len(body) > MAX_BODY_BYTES:
        raise TooLargeError(f"The body is over the limit of {MAX_BODY_BYTES} bytes. Crop the clip to the head.")
    if len(body) < _PREFIX.size or not body.startswith(_MAGIC):
        raise WireError("The body is not a Mien report: it must start with 'MIEN', a version and a header length.")
    _, version, header_bytes = _PREFIX.unpack_from(body)
    if version != VERSION:
        raise WireError(f"The report has format version {version}, and this server reads version {VERSION}.")
    if header_bytes > MAX_HEADER_BYTES:
        raise TooLargeError(f"The header is over the limit of {MAX_HEADER_BYTES} bytes.")
    frames_start = _PREFIX.size + header_bytes
    if len(body) < frames_start:
        raise WireError("The body ends inside its header.")
    report, packed = _parse(body[_PREFIX.size : frames_start]), body[frames_start:]
    if report.layout is None and packed:
        raise WireError(f"Frames follow a report whose sight is '{report.sight}'.")
    if report.layout is not None and report.layout.unpacked_bytes > MAX_UNPACKED_BYTES:
        raise TooLargeError(f"The frames unpack to over {MAX_UNPACKED_BYTES} bytes. Crop the clip to the head.")
    return report, packed


def decode(body: bytes) -> tuple[Report, Clip | None]:
    """A whole request, checked. Raises `WireError`, and nothing else, whatever the bytes."""
    report, packed = split(body)
    return report, unpack(report.layout, packed) if report.layout else None


def _parse(header: bytes) -> Report:
    try:
        return Report.model_validate_json(header)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "header"
        raise WireError(f"{field}: {first['msg'].removeprefix('Value error, ')}.") from error
