"""Keeps the agent's memory small and level, for months on a small computer. As a program, it compiles the kernels."""

import ctypes
import subprocess
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD = -3


def leave_out(*modules: str) -> None:
    """From now on these seem not to be installed, unless they are loaded already."""
    for module in modules:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]


def keep_small() -> None:
    """For the agent's own process, before it loads the finder."""
    from recognition.runtime import Network

    Network.keeps_memory = False
    leave_out("scipy", "cffi", "yaml")  # numba loads each wherever it happens to be installed. No kernel uses them.
    with suppress(AttributeError):  # Left to itself, glibc keeps the room of the largest frames that it has seen.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 128 << 10)


def compile_elsewhere() -> None:
    """numba never gives back the 100 MB that compiling takes, so a process that then ends fills its cache."""
    subprocess.run([sys.executable, "-P", "-m", __name__], stdin=subprocess.DEVNULL, check=False)


def _compile() -> None:
    from devices import placement
    from recognition import SAMPLES
    from recognition.faces.finder import Finder
    from recognition.files.clips import read_clips

    clip = next(read_clips(SAMPLES / "chair/rest"))
    placement.check(Finder.load(), clip)  # It runs every kernel that a cycle does, and more.


if __name__ == "__main__":
    _compile()
