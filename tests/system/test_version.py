import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from devices.cli import app as agent
from healthcare.__main__ import main
from recognition.commands import app as fer


@pytest.mark.parametrize("app", [agent, fer])
def test_the_agent_and_recognition_give_miens_version(app):
    assert CliRunner().invoke(app, ["--version"]).stdout == f"Mien {version('mien')}\n"


def test_the_server_gives_miens_version_and_not_djangos(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["mien", "--version"])
    main()
    assert capsys.readouterr().out == f"Mien {version('mien')}\n"


@pytest.mark.parametrize(("argument", "answer"), [("--version", "Mien "), ("serve", "`mien` is the server")])
def test_in_a_room_the_servers_command_gives_no_traceback(argument, answer):
    in_a_room = "import sys; sys.modules.update(django=None, celery=None); from healthcare.__main__ import main; main()"
    result = subprocess.run([sys.executable, "-c", in_a_room, argument], capture_output=True, text=True)
    assert (result.stdout + result.stderr).startswith(answer)
