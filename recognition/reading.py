"""What recognition says of a clip."""

from dataclasses import dataclass, field
from enum import StrEnum

EXPRESSIONS = ("anger", "happy", "sad", "surprise", "disgust", "neutral")
NEGATIVE = frozenset({"anger", "sad", "disgust"})


class Status(StrEnum):
    READ = "read"
    NO_FACE = "no_face"
    SEVERAL_PEOPLE = "several_people"
    UNREADABLE = "unreadable"
    ERROR = "error"


class Reason(StrEnum):
    """Why a face is unreadable."""

    TURNED_AWAY = "turned away"
    TOO_FAR = "too far"
    COVERED = "covered"
    UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class FoundFace:
    nose_px: tuple[float, float]
    distance_mm: int | None
    """None for a photograph."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Only a reading whose status is `READ` has an expression, and that is the model's final word."""

    status: Status
    reason: str | None = None
    expression: str | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    faces: tuple[FoundFace, ...] = ()
    calibrated: bool = False
    model: str
