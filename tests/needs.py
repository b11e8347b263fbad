import os
import shutil
import sys
from contextlib import AbstractContextManager
from ctypes.util import find_library
from importlib.util import find_spec
from typing import NoReturn

import pytest

from harness import servers


def missing(what: str) -> NoReturn:
    """Skip the test for want of something on this machine. Under CI nothing is skipped, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"This test needs {what}.", pytrace=False)
    pytest.skip(f"needs {what}")


def program(name: str) -> str:
    """Where `.ci/system-packages` puts those from conda-forge, or else on the PATH."""
    found = shutil.which(name, path=f"{sys.prefix}/tools/bin") or shutil.which(name)
    return found or missing(f"{name} (`make test` installs it where it can)")


def chromium() -> str:
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return found or missing("Chromium (apt-get install chromium)")


def headless_chromium() -> str:
    """The same engine without the browser around it, which takes half the processor time."""
    return shutil.which("chromium-headless-shell") or chromium()


def ffmpeg() -> None:
    if not shutil.which("ffmpeg"):
        missing("ffmpeg (apt-get install ffmpeg)")


def realsense_sdk() -> None:
    if not (find_spec("pyrealsense2") and find_library("usb-1.0")):
        missing("the RealSense SDK (pip install pyrealsense2, and apt-get install libusb-1.0-0)")


def postgresql() -> AbstractContextManager[servers.Server]:
    if not servers.initdb():
        missing("PostgreSQL (apt-get install postgresql)")
    return servers.postgresql("--fsync=off")


def redis(*options: str) -> AbstractContextManager[servers.Server]:
    if not shutil.which("redis-server"):
        missing("Redis (apt-get install redis-server)")
    return servers.redis(*options)
