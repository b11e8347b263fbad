"""Updating a room, and going back. Each version has an environment of its own, so a failed update changes nothing."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from devices.installing.computer import ENVIRONMENT, PROGRAM, Computer
from devices.installing.service import UNIT
from recognition.errors import InputError

VERSIONS = f"{ENVIRONMENT}-versions"
"""An environment cannot be moved, so updates are made here, and `ENVIRONMENT` becomes a link to one."""
PREVIOUS = f"{VERSIONS}/previous"


def update(computer: Computer, wheel: Path) -> str:
    """Returns the version that then runs."""
    wheel = wheel.absolute()
    if not (wheel.is_file() and wheel.match("mien-*.whl") and wheel.with_name("constraints.txt").is_file()):
        raise InputError(f"{wheel} is not Mien's wheel with constraints.txt beside it. `make room` makes both.")
    if _has(computer, "django"):
        raise InputError(f"{ENVIRONMENT} also holds the server. Upgrade that, and then run `mien-agent install`.")
    (computer / VERSIONS).mkdir(exist_ok=True)
    new = Path(tempfile.mkdtemp(prefix=f"{wheel.name.split('-')[1]}-", dir=computer / VERSIONS))
    try:
        _build(computer, new, wheel)
        (link := computer / f"{VERSIONS}/next").unlink(missing_ok=True)
        link.symlink_to(new)
        _change_over(computer, link)
        _remove(computer / PREVIOUS)
        link.rename(computer / PREVIOUS)
    finally:
        _remove_unused(computer)
    return computer.run(computer / PROGRAM, "--version")


def roll_back(computer: Computer) -> str:
    """Doing it twice goes forward again."""
    if not (computer / PREVIOUS).exists():
        raise InputError("This room has not been updated, so there is no version to go back to.")
    _change_over(computer, computer / PREVIOUS)
    return computer.run(computer / PROGRAM, "--version")


def _build(computer: Computer, folder: Path, wheel: Path) -> None:
    folder.chmod(0o755)
    python, has_realsense = folder / "bin/python", _has(computer, "pyrealsense2")
    computer.run(Path(sys.executable).resolve(), "-m", "venv", folder)
    offered = ("--no-index", "--find-links", wheel.parent, "--constraint", wheel.with_name("constraints.txt"))
    computer.run(python, "-m", "pip", "install", *offered, f"{wheel}[realsense]" if has_realsense else wheel)
    computer.run(python, "-m", "devices.footprint")  # It finds and measures a sample's face.
    if has_realsense:
        computer.run(python, "-c", "import pyrealsense2")


def _change_over(computer: Computer, other: Path) -> None:
    """Afterwards `other` is the version that ran before. If the service cannot be set up, all is as it was."""
    computer.run("systemctl", "stop", UNIT)
    _swap(computer / ENVIRONMENT, other)
    try:
        computer.run(computer / PROGRAM, "install", "--no-check")
    except BaseException:
        _swap(computer / ENVIRONMENT, other)
        computer.run(computer / PROGRAM, "install", "--no-check", may_fail=True)
        computer.run("systemctl", "restart", UNIT)
        raise


def _swap(one: Path, other: Path) -> None:
    os.sync()  # A power cut must not leave the link on the disk without the files.
    aside = one.rename(other.with_name("aside"))
    other.rename(one)
    aside.rename(other)


def _has(computer: Computer, package: str) -> bool:
    return any((computer / ENVIRONMENT).glob(f"lib/python*/site-packages/{package}"))


def _remove_unused(computer: Computer) -> None:
    used = {(computer / path).resolve() for path in (ENVIRONMENT, PREVIOUS)}
    for path in list((computer / VERSIONS).iterdir()):
        if path.resolve() not in used:
            _remove(path)


def _remove(path: Path) -> None:
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)
