from typing import Literal, Protocol

from recognition.arrays import Floats


class Model(Protocol):
    """A trained reader of aligned faces."""

    @property
    def version(self) -> str: ...

    @property
    def classes(self) -> tuple[str, ...]: ...

    @property
    def reads(self) -> Literal["depth", "colour"]: ...

    @property
    def moments(self) -> int:
        """How many moments of a clip it tells apart. Each costs an alignment."""
        ...

    def probabilities(self, faces_mm: Floats, resting_mm: Floats | None) -> Floats:
        """Calibrated probabilities, in the order of `classes`.

        `faces_mm` is one clip of aligned faces, (frames, 64, 64), and `resting_mm` the same person at rest, (64, 64).
        Both are heights towards the viewer, about 0 at the nose tip, and NaN where the sensor saw nothing.
        """
        ...
