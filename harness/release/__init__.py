"""The released code, from this repository's history. It runs on the libraries that are installed now.

The modules beside this one import the release's names, so only a shell of the release can run them.
"""

import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

COMMIT = "33b4403"


def source() -> Path:
    """Its root folder. It is kept, so that numba compiles the release's kernels only once."""
    folder = user_cache_path("mien", ensure_exists=True) / f"release-{COMMIT}"
    if not folder.is_dir():
        tar = subprocess.run(
            ["git", "archive", COMMIT], cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True
        )
        with TemporaryDirectory(dir=folder.parent) as draft:
            subprocess.run(["tar", "--extract"], input=tar.stdout, cwd=draft, check=True)
            with suppress(OSError):  # Another process was first.
                Path(draft).rename(folder)
    return folder
