"""What recognition says of a clip."""

from dataclasses import dataclass, field
from enum import StrEnum

EXPRESSIONS = ("anger", "happy", "sad", "surprise", "disgust", "neutral", "pain", "fear")
"""Those of the shipped models. Another model may name others."""
USUAL_DISTRESS = ("pain", "sad", "fear", "anger", "disgust")
"""Names that mark a class as distress when a model is trained. From then on its file says which are."""
PAIN = "pain"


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
    TOO_CLOSE = "too close"
    NO_HUMAN_SIZE = "no human size"
    COVERED = "covered"
    UNCERTAIN = "uncertain"


class Eyes(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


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
    distress: float | None = None
    """The probability that the face shows distress of any kind. Every face that the model judged has one."""
    eyes: Eyes | None = None
    faces: tuple[FoundFace, ...] = ()
    calibrated: bool = False
    model: str

    def __post_init__(self) -> None:
        if self.expression and self.distress is None:
            raise ValueError("A reading with an expression needs its probability of distress.")

    @property
    def is_negative(self) -> bool:
        """Whether the expression is one that its model counts as distress. The final word is never near even odds."""
        return self.expression is not None and (self.distress or 0) > 0.5
