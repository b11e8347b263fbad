"""The wheel, away from the checkout, and the units for systemd."""

import json
import subprocess
import sys

import pytest

from harness import wheel
from harness.installation import script
from tests import needs

PAGES = """
from django.contrib.staticfiles.finders import find
from django.template.loader import get_template
print(get_template("base.html").origin.name, find("mien/mien.css"), sep="\\n")
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return wheel.unpack_into(tmp_path_factory.mktemp("wheel"))


def run(installed, home, program, *arguments, **settings):
    environment = wheel.environment_of(installed, home) | {"PYTHONDONTWRITEBYTECODE": "1"} | settings
    command = [script(program), *arguments]
    return subprocess.run(
        command, env=environment, cwd=installed.parent, stdout=subprocess.PIPE, check=True, text=True
    ).stdout


def files_in(folder):
    return {
        path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    }


def test_it_holds_and_finds_every_template_and_static_file(installed, tmp_path):
    site = installed / "healthcare/site"
    for package in ("recognition", "devices", "healthcare"):
        assert files_in(wheel.ROOT / package) <= files_in(installed / package)
    for assets in ("templates", "static"):
        assert files_in(wheel.ROOT / assets) == files_in(site / assets)
    found = run(installed, tmp_path, "mien", "shell", "--no-imports", "-c", PAGES, MIEN_DATA_DIR=str(tmp_path))
    assert found.splitlines() == [f"{site}/templates/base.html", f"{site}/static/mien/mien.css"]


@pytest.mark.parametrize(("model", "has_a_home"), [("network", True), ("ldpp-dbn", True), ("network", False)])
def test_the_first_reading_compiles_nothing_and_writes_nothing_into_it(installed, tmp_path, model, has_a_home):
    home, before = tmp_path / "home", set(installed.rglob("*"))
    if not has_a_home:
        home.touch()
    clip = installed / "recognition/samples/bed"
    arguments = ["read", clip / "happy", f"--resting={clip / 'rest'}", f"--model={model}", "--json"]
    *cache_log, reading = run(installed, home, "mien-fer", *arguments, NUMBA_DEBUG_CACHE="1").splitlines()
    assert json.loads(reading)["expression"] == "happy"
    assert {line.split()[2] for line in cache_log} == {"loaded"}
    assert (set(installed.rglob("*")), (home / ".cache/mien").is_dir()) == (before, has_a_home)


@pytest.mark.parametrize("unit", ["mien.service", "mien-agent.service"])
def test_systemd_understands_the_unit(tmp_path, unit):
    (tmp_path / unit).write_text((wheel.ROOT / "deploy" / unit).read_text().replace("/opt/mien", sys.prefix))
    result = subprocess.run(
        [needs.program("systemd-analyze"), "verify", tmp_path / unit], capture_output=True, text=True
    )
    assert (result.returncode, [line for line in result.stderr.splitlines() if unit in line]) == (0, [])
