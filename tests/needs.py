import os
import shutil
from typing import NoReturn

import pytest


def missing(what: str) -> NoReturn:
    """Skip the test for want of something on this machine. Under CI nothing is skipped, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"This test needs {what}.", pytrace=False)
    pytest.skip(f"needs {what}")


def chromium() -> str:
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return found or missing("Chromium (apt-get install chromium)")
