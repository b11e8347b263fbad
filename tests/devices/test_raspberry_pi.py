"""What `make room` fetches for a Raspberry Pi, resolved against the package index. Nothing is installed."""

import re
import subprocess
import sys
from pathlib import Path

from tests import needs

PROJECT = Path(__file__).parents[2]


def test_every_package_of_a_room_is_pinned_and_has_a_wheel_for_it():
    makefile = (PROJECT / "Makefile").read_text()
    room = dict(re.findall(r"^ROOM_(\w+) \?= (\S+)$", makefile, re.MULTILINE))
    assert room["MACHINE"] == "aarch64"
    assert f"--python {room['PYTHON']} /opt/mien" in (PROJECT / "docs/installing/agent.md").read_text()

    glibc = max(re.findall(r"manylinux_2_\d+", makefile))
    computer = (f"--python-version={room['PYTHON']}", f"--python-platform=aarch64-{glibc}", "--only-binary=:all:")
    wanted = ("pyproject.toml", "--extra=realsense", "--constraints=constraints.txt", "--no-annotate", "--no-header")
    command = (sys.executable, "-m", "uv", "pip", "compile", f"--python={sys.executable}", *wanted, *computer)
    result = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    if "Failed to fetch" in result.stderr:
        needs.missing(f"the package index:\n{result.stderr}")
    assert result.returncode == 0, result.stderr

    resolved, pinned = result.stdout.split(), (PROJECT / "constraints.txt").read_text().lower().replace("_", "-")
    assert any(each.startswith("pyrealsense2==") for each in resolved)
    assert set(resolved) <= set(pinned.split())
