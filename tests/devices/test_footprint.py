import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_damaged_bodies_and_files_are_refused_within_a_memory_cap(tmp_path):
    fuzz = subprocess.run([sys.executable, "-m", "tests.devices.fuzz", tmp_path], cwd=ROOT, capture_output=True)
    assert fuzz.stdout.split() == [b".png", b".pgm", b".tif", b".npy", b"wire"], fuzz.stderr[-2000:]


def test_the_base_install_pulls_in_neither_django_nor_torch():
    def needed_by(name):
        for need in map(Requirement, requires(name) or ()):
            if not need.marker or need.marker.evaluate({"extra": ""}):
                yield canonicalize_name(need.name)
                yield from needed_by(need.name)

    needed = set(needed_by("mien"))
    assert {"numpy", "llvmlite"} <= needed
    assert needed.isdisjoint({"django", "torch", "celery"})
