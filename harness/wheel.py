"""Mien as a wheel installs it. Its dependencies are those of this environment."""

import subprocess
import sys
import zipfile
from pathlib import Path

from harness.installation import environment_with

ROOT = Path(__file__).parents[1]


def unpack_into(folder: Path) -> Path:
    """Build the wheel, and give the folder that stands in for site-packages."""
    build = "import sys, hatchling.build; hatchling.build.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-B", "-c", build, folder], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(folder / "site-packages")
    return folder / "site-packages"


def leave_nowhere_to_cache(site_packages: Path, home: Path) -> None:
    """A file stands wherever numba would make a folder, since root may write to any that is read-only."""
    for path in (home, *(package.with_name("__pycache__") for package in site_packages.rglob("__init__.py"))):
        path.touch()


def environment_of(site_packages: Path, home: Path) -> dict[str, str]:
    """For a user who has never run it."""
    return environment_with(
        PYTHONPATH=str(site_packages), HOME=str(home), XDG_CACHE_HOME=f"{home}/.cache", NUMBA_CACHE_DIR=""
    )
