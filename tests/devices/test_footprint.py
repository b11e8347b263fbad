import os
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


WATCH_ONCE = """
import sys
from devices import cli

def look(agents, stop):
    agents[0].privacy_filter.judge(agents[0].source.capture(), agents[0].clock())
    print(*(name for name, module in sys.modules.items() if module))

def watch(config, really=cli._watch):
    sys.modules["devices.running"].keep_watch = look
    really(config)

cli._watch = watch
cli.app()
"""


def test_a_watching_agent_loads_no_library_that_it_does_not_use(tmp_path):
    arguments = ["replay", "http://127.0.0.1:9", "recognition/samples/chair/rest", "--spool", tmp_path / "spool"]
    environment = os.environ | {"MIEN_AGENT_TOKEN": "token"}
    agent = subprocess.run(
        [sys.executable, "-c", WATCH_ONCE, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    loaded = set(agent.stdout.split())
    assert "numba" in loaded, agent.stderr
    assert loaded.isdisjoint({"scipy", "cffi", "yaml", "rich", "pygments", "tifffile"})
