from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from devices.cli import app as agent
from healthcare.site import cli
from recognition.commands import app as fer


@pytest.mark.parametrize("app", [agent, fer])
def test_the_agent_and_recognition_give_miens_version(app):
    assert CliRunner().invoke(app, ["--version"]).stdout == f"Mien {version('mien')}\n"


def test_the_server_gives_miens_version_and_not_djangos(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["mien", "--version"])
    monkeypatch.setattr("os.umask", lambda mask: 0)
    cli.main()
    assert capsys.readouterr().out == f"Mien {version('mien')}\n"
