"""What an agent and the server say to each other: one `Report` a cycle, answered by a `Permission`.

The body of `POST /api/v1/clips`, with numbers little-endian:

    4 bytes   "MIEN"
    1 byte    the format's version
    2 bytes   the length of the header
    header    a `Report` as JSON
    frames    only with a clip: one zstd frame, holding what `pack` describes

Both sides ignore header fields that they do not know, so adding one needs no new version.
"""

import base64
import hashlib
import re
import struct
import textwrap
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self
from uuid import UUID

import numpy as np
import zstandard
from numpy.typing import NDArray
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError, model_validator

from recognition.camera import MAX_FOCAL_PX, MAX_SIDE_PX, MIN_FOCAL_PX
from recognition.clip import FRAMES_PER_CLIP, Clip
from recognition.errors import InputError
from recognition.faces.false_heads import FalseHead
from recognition.files.lens import Lens

HOLD_BACK = timedelta(minutes=2)
"""For how long no face is read in a room after a second person was seen there."""

PATH = "/api/v1/clips"
PAIR_PATH = "/api/v1/pair"
CERTIFICATE_PATH = "/certificate.crt"
MEDIA_TYPE = "application/vnd.mien.report"
VERSION = 1

MAX_BODY_BYTES = 2 << 20
MAX_HEADER_BYTES = 4 << 10
MAX_UNPACKED_BYTES = 8 << 20

SECRET_LETTERS, PIN_LETTERS = 12, 16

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
Percent = Annotated[int, Field(ge=0, le=100)]


class Sight(StrEnum):
    """What the sensor saw in one cycle. Only `FACE` comes with a clip."""

    FACE = "face"
    NOBODY = "nobody"
    SEVERAL_PEOPLE = "several_people"
    FACE_NOT_VISIBLE = "face_not_visible"
    NOT_WATCHING = "not_watching"
    SENSOR_FAULT = "sensor_fault"


class Layout(Lens, frozen=True):
    """The shape of a clip's frames, and their intrinsics in pixels."""

    frames: int = Field(ge=1, le=FRAMES_PER_CLIP)
    height: int = Field(ge=1, le=MAX_SIDE_PX)
    width: int = Field(ge=1, le=MAX_SIDE_PX)

    @classmethod
    def of(cls, clip: Clip) -> Self:
        frames, height, width = clip.frames_mm.shape
        camera = clip.intrinsics
        return cls(frames=frames, height=height, width=width, fx=camera.fx, fy=camera.fy, cx=camera.cx, cy=camera.cy)

    @property
    def unpacked_bytes(self) -> int:
        return 2 * self.frames * self.height * self.width


class Feed(StrEnum):
    """Where a sensor's frames come from."""

    REALSENSE = "realsense"
    PIPE = "pipe"
    REPLAY = "replay"


Label = Annotated[str, Field(max_length=60, pattern=r"^[ -~]*$")]


class Camera(BaseModel, frozen=True):
    """What an agent knows of its camera. Without a `feed` it knows nothing yet, and the server keeps what it has."""

    feed: Feed | None = None
    model: Label = ""
    serial: Label = ""
    firmware: Label = ""
    usb: Label = Field(default="", description="The version of USB that it is connected by, such as 3.2.")
    focal_px: float | None = Field(default=None, ge=MIN_FOCAL_PX, le=MAX_FOCAL_PX, description="As it was described.")
    depth_scale_mm: float | None = Field(default=None, gt=0, allow_inf_nan=False, description="As it was described.")


class Health(Camera, frozen=True):
    """The state of the agent as it sends, however old the report that it sends."""

    MAX_FAULT: ClassVar = 200

    agent_version: str = Field(default="", max_length=40, pattern=r"^[\w.+-]*$")
    backlog: Count = Field(default=0, description="The reports that wait behind this one.")
    dropped: Count = Field(default=0, description="The reports lost since the room's computer or service started.")
    sight: Sight | None = Field(default=None, description="Of the latest cycle. By default, the report's own.")
    fault: str = Field(default="", max_length=MAX_FAULT, pattern=r"^[^\x00]*$", description="Why the sensor fails.")

    @classmethod
    def now(cls, **state: Any) -> Self:
        return cls(agent_version=_this_version(), **state)


@cache
def _this_version() -> str:
    return version("mien")


class Advice(StrEnum):
    """The verdict of a placement check."""

    GOOD = "good"
    NO_DEPTH = "no_depth"
    NOBODY = "nobody"
    SEVERAL_PEOPLE = "several_people"
    FACE_HIDDEN = "face_hidden"
    MOVE_BACK = "move_back"
    MOVE_CLOSER = "move_closer"
    MOVE_LEFT = "move_left"
    MOVE_RIGHT = "move_right"
    MOVE_UP = "move_up"
    MOVE_DOWN = "move_down"
    AIM = "aim"
    HOLES = "holes"
    NOISY = "noisy"


class Edge(StrEnum):
    """Of the view, for someone who stands behind the sensor."""

    LEFT = "left"
    RIGHT = "right"
    TOP = "top"
    BOTTOM = "bottom"


class Mounting(StrEnum):
    """Which way up the sensor is, to judge by the head that it sees."""

    UPRIGHT = "upright"
    ON_ITS_SIDE = "on_its_side"
    UPSIDE_DOWN = "upside_down"


class Finding(StrEnum):
    """A verdict that takes the place of `advice`, whose values are those that release 0.1.0 accepts."""

    HEAD_TOO_SMALL = "head_too_small"
    HEAD_TOO_LARGE = "head_too_large"
    ROOM_LEARNT = "room_learnt"
    ROOM_NOT_EMPTY = "room_not_empty"


class Measures(BaseModel, frozen=True):
    """How well one face is seen. Noise is what is left of it in the mean of a clip's frames."""

    MAX_NOISE_MM: ClassVar = 99

    distance_mm: Count
    face_px: Count
    turn_degrees: int = Field(ge=0, le=180)
    noise_mm: float = Field(ge=0, le=MAX_NOISE_MM)
    holes_percent: Percent


class Spot(BaseModel, frozen=True):
    """Where a face is, in the terms of a zone."""

    across_percent: Percent
    depth_mm: Count


class Check(BaseModel, frozen=True):
    """A placement check. It has measures only if it saw one person, and their face."""

    MAX_SPOTS: ClassVar = 8

    advice: Advice
    people: Count
    spots: tuple[Spot, ...] = Field(default=(), max_length=MAX_SPOTS)
    measures: Measures | None = None
    edge: Edge | None = None
    """The one that the head is too near, if the advice is to aim. Release 0.1.0 does not say."""
    mounting: Mounting | None = None
    finding: Finding | None = None
    false_heads: tuple[FalseHead, ...] = Field(
        default=(), max_length=FalseHead.MAX_IN_A_ROOM, description="With the finding `room_learnt`."
    )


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
    check: Check | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.sight is Sight.FACE) != (self.layout is not None):
            raise ValueError("a layout comes with the sight 'face', and with no other")
        if self.captured_at > self.sent_at:
            raise ValueError("captured_at is later than sent_at")
        return self

    @property
    def age(self) -> timedelta:
        return self.sent_at - self.captured_at

    def captured_by(self, received_at: datetime) -> datetime:
        """The capture time by the clock of whoever received the report at `received_at`."""
        return received_at - self.age


class Span(BaseModel, frozen=True):
    start: Moment
    end: Moment


class Zone(BaseModel, frozen=True):
    """The part of the view that is watched. Percentages run from the left of the frame."""

    left_percent: Percent = 0
    right_percent: Percent = 100
    farthest_mm: Count | None = None


class Permission(BaseModel, frozen=True):
    """The reply to every report: capture until `until`, but not in `pauses`. No `until` means no capture.

    Times are by the server's clock, which read `issued_at` as it answered.
    """

    issued_at: Moment
    until: Moment | None = None
    pauses: tuple[Span, ...] = ()
    zone: Zone = Zone()
    may_check: bool = Field(default=False, description="Whether the sensor may look for a placement check just now.")
    check_wanted: bool = Field(default=False, description="Send a placement check in the next cycle, and no clip.")
    room_is_empty: bool = Field(default=False, description="Staff say so: let that check learn the false heads.")
    false_heads: tuple[FalseHead, ...] | None = Field(
        default=None, description="What is not to be counted as a person. Null until the empty room has been checked."
    )

    def allows(self, after: timedelta) -> bool:
        """Whether the sensor may capture that long after the permission was issued."""
        moment = self.issued_at + after
        paused = any(pause.start <= moment < pause.end for pause in self.pauses)
        return self.until is not None and moment < self.until and not paused


class PutOff(BaseModel, frozen=True):
    """Why a report was not taken just now. The sensor was heard, and its later reports may fare better."""

    detail: str
    permission: Permission | None = Field(default=None, description="Missing if the database cannot be reached.")


class Pairing(BaseModel, frozen=True):
    code: str = Field(max_length=100, description="The pairing code, or only its first 12 letters.")


class Paired(BaseModel, frozen=True):
    """The token is given this once."""

    sensor_id: int
    name: str
    token: str = Field(repr=False)


def pin_of(certificate_der: bytes) -> str:
    return base64.b32encode(hashlib.sha256(certificate_der).digest()).decode()[:PIN_LETTERS]


def join_code(secret: str, pin: str = "") -> str:
    """A pairing code: a secret and, if the server has a certificate of its own, the pin of that."""
    return "-".join(textwrap.wrap(secret + pin, 4))


def split_code(code: str) -> tuple[str, str]:
    """Forgives case, spaces, and the digits that base 32 lacks because they look like its letters."""
    letters = re.sub(r"[\s-]", "", code).upper().translate(str.maketrans("018", "OIB"))
    if not re.fullmatch(f"[A-Z2-7]{{{SECRET_LETTERS}}}([A-Z2-7]{{{PIN_LETTERS}}})?", letters):
        raise InputError("That is not a whole pairing code, which has three or seven groups of four. Copy it again.")
    return letters[:SECRET_LETTERS], letters[SECRET_LETTERS:]


def pack(clip: Clip) -> bytes:
    """The frames of a clip as they travel, without loss.

    From each depth is taken that of the frame before, and from each result its left neighbour, modulo 2**16. What
    remains is small, and is folded so that 0, -1, 1, -2 become 0, 1, 2, 3. All low bytes go first, then the high.
    """
    changes = clip.frames_mm
    for axis in (0, 2):
        changes = np.diff(changes, axis=axis, prepend=np.uint16(0))
    signed = changes.astype(np.int16)
    planes = np.ascontiguousarray((signed << 1) ^ (signed >> 15), dtype="<i2").view(np.uint8).reshape(-1, 2).T
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(planes.tobytes())


def unpack(layout: Layout, packed: bytes) -> Clip:
    import cv2  # Slow to import, and the web process never unpacks.

    planes = np.frombuffer(decompress(layout, packed), np.uint8)
    low, high = planes.reshape(2, layout.frames, layout.height, layout.width)
    folded = high.astype(np.uint16) << 8 | low
    columns = _summed(cv2.transpose(((folded >> 1) ^ -(folded & 1)).reshape(-1, layout.width)))
    return Clip(_summed(cv2.transpose(columns).reshape(folded.shape)), layout.intrinsics)


def _summed(changes: NDArray[Any]) -> NDArray[np.uint16]:
    """In place, along the first axis. It is several times quicker than `cumsum`."""
    for before, each in pairwise(changes):
        each += before
    return changes


def decompress(layout: Layout, packed: bytes) -> bytes:
    """The part of `unpack` that can fail."""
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
    return raw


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
    _, format_version, header_bytes = _PREFIX.unpack_from(body)
    if format_version != VERSION:
        raise WireError(f"The report has format version {format_version}, and this server reads version {VERSION}.")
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
