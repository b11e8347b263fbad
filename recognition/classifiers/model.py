from dataclasses import dataclass
from typing import Literal, Protocol

from recognition.arrays import Floats


@dataclass(frozen=True, eq=False)
class Prediction:
    probabilities: Floats
    """Calibrated, in the order of the model's classes."""
    eyes_closed: float | None = None
    """A probability, from a model that judges the eyes."""


class Model(Protocol):
    """A trained reader of aligned faces."""

    @property
    def version(self) -> str: ...

    @property
    def classes(self) -> tuple[str, ...]: ...

    @property
    def distress_classes(self) -> tuple[str, ...]: ...

    @property
    def reads(self) -> Literal["depth", "colour"]: ...

    @property
    def moments(self) -> int:
        """How many moments of a clip it tells apart. Each costs an alignment."""
        ...

    def predict(self, faces_mm: Floats, resting_mm: Floats | None) -> Prediction:
        """`faces_mm` is one clip of aligned faces, (frames, 64, 64), and `resting_mm` the person at rest, (64, 64).

        Both are heights towards the viewer, about 0 at the nose tip, and NaN where the sensor saw nothing.
        """
        ...
