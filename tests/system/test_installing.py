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
from django.utils import translation
with translation.override("fr"):
    print(translation.gettext("Room"))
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
    assert (installed / "healthcare/locale/compiled/de/LC_MESSAGES/django.mo").exists()
    found = run(installed, tmp_path, "mien", "shell", "--no-imports", "-c", PAGES, MIEN_DATA_DIR=str(tmp_path))
    assert found.splitlines() == [f"{site}/templates/base.html", f"{site}/static/mien/mien.css", "Chambre"]


def test_a_clip_is_read_with_nowhere_to_write(tmp_path):
    installed, home = wheel.unpack_into(tmp_path), tmp_path / "home"
    wheel.leave_nowhere_to_cache(installed, home)
    clip = installed / "recognition/samples/bed"
    reading = run(installed, home, "mien-fer", "read", clip / "happy", f"--resting={clip / 'rest'}", "--json")
    assert json.loads(reading)["expression"] == "happy"
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("unit", ["mien.service", "mien-agent.service"])
def test_systemd_understands_the_unit(tmp_path, unit):
    folder = "deploy" if unit == "mien.service" else "devices/installing"
    (tmp_path / unit).write_text((wheel.ROOT / folder / unit).read_text().replace("/opt/mien", sys.prefix))
    result = subprocess.run(
        [needs.program("systemd-analyze"), "verify", tmp_path / unit], capture_output=True, text=True
    )
    assert (result.returncode, [line for line in result.stderr.splitlines() if unit in line]) == (0, [])
