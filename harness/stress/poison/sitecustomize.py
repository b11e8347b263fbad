"""Python runs this as it starts. In a forked reader, a clip with one of these focal lengths is then a trap."""

import ctypes
import os
import resource
import sys
from typing import Any

SEGFAULT_FX, EXCEPTION_FX = 666.0, 667.0


def _set_trap() -> None:
    if not (pipeline := sys.modules.get("recognition.pipeline")):
        return
    read = pipeline.Reader.read

    def trapped(reader: Any, clip: Any, resting: Any = None) -> Any:
        if clip.intrinsics.fx == SEGFAULT_FX:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        if clip.intrinsics.fx == EXCEPTION_FX:
            raise MemoryError
        return read(reader, clip, resting)

    pipeline.Reader.read = trapped


if __name__ == "sitecustomize":
    os.register_at_fork(after_in_child=_set_trap)
