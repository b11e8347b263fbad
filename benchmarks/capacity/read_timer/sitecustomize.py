"""Python runs this as it starts. A forked reader then adds a line of seconds to `LOG` for each clip that it reads."""

import os
import sys
import time
from pathlib import Path
from typing import Any

LOG = "read-times"
"""In the data folder."""


def _time_readings() -> None:
    if not (pipeline := sys.modules.get("recognition.pipeline")):
        return
    read = pipeline.Reader.read
    log = Path(os.environ["MIEN_DATA_DIR"], LOG).open("a", buffering=1)  # noqa: SIM115

    def timed(*arguments: Any, **options: Any) -> Any:
        start_s = time.thread_time()
        reading = read(*arguments, **options)
        log.write(f"{time.thread_time() - start_s}\n")
        return reading

    pipeline.Reader.read = timed


if __name__ == "sitecustomize":
    os.register_at_fork(after_in_child=_time_readings)
