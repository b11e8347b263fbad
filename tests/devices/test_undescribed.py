"""A room that release 0.1.0 paired with 640x480 frames, and no word on its camera."""

import os

import numpy as np
import pytest
from typer.testing import CliRunner

from devices import cli, config_file
from devices.sources.opening import open_source
from devices.sources.piped import Piped
from tests.devices.room import Room


@pytest.mark.parametrize("source", ["stdin = {width = 640, height = 480}", "replay.paths = ['frames.npy']"])
def test_it_starts_and_reports_a_fault_that_says_what_to_do(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    np.save("frames.npy", np.full((480, 640), 900, np.uint16))
    with config_file.replacing(tmp_path / "agent.toml") as file:
        file.write(f'server = "https://mien.test"\n[[sensors]]\ntoken = "secret"\n{source}\n')
    watched = []
    monkeypatch.setattr(cli, "compile_elsewhere", lambda: None)
    monkeypatch.setattr(cli, "_watch", watched.append)
    assert CliRunner().invoke(cli.app, ["run", "--config=agent.toml"]).exit_code == 0

    [sensor], room = watched[0].sensors, Room(tmp_path)
    with open(os.devnull, "rb") as pipe:  # noqa: PTH123
        room.agent.source = Piped(sensor.stdin, pipe.fileno()) if sensor.stdin else open_source(sensor)
        assert room.run(seconds=20) == ["not_watching", "sensor_fault"]
    health = room.requests[-1].health
    assert (health.fault.endswith("Re-pair it, and give --sensor."), health.focal_px) == (True, 525)


def test_the_placement_check_refuses_to_guess(tmp_path):
    result = CliRunner().invoke(cli.app, ["check", "--stdin=640x480"], env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert (result.exit_code, "does not tell its sensor" in result.stderr) == (1, True)
