"""From depth or colour frames to a reading."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recognition.features.ldpp import ldpp

__all__ = ["SAMPLES", "ldpp"]

SAMPLES = Path(__file__).parent / "samples"


def __getattr__(name: str) -> Any:
    # Importing numba takes a third of a second, which `--help` and the web server should not pay.
    if name == "ldpp":
        from recognition.features.ldpp import ldpp

        return ldpp
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
