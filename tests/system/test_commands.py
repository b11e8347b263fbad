"""`mien serve` and `mien demo` as someone at a terminal meets them."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from harness.installation import PATIENCE_S, environment_with, eventually, free_port, running, script
from harness.staff import signed_in
from healthcare.operations.demo import cast
from healthcare.operations.serve import listens

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


def processes_of(folder):
    """The command line, by process id, of everything whose data folder is in `folder`."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"MIEN_DATA_DIR={folder}".encode() in (process / "environ").read_bytes():
                found[int(process.name)] = (process / "cmdline").read_text().split("\0")
    return found


def refusal(*arguments, folder):
    environment = environment_with(MIEN_DATA_DIR=str(folder))
    result = subprocess.run([script("mien"), *arguments], env=environment, capture_output=True, timeout=PATIENCE_S)
    assert result.returncode == 1
    return result.stderr.decode()


def test_the_demo_raises_a_live_alert_and_ctrl_c_leaves_nothing(tmp_path):
    real = {"MIEN_DATA_DIR": str(tmp_path / "real"), "DATABASE_URL": f"sqlite:///{tmp_path}/real.sqlite3"}
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with running(
        [script("mien"), "demo", f"--port={port}"], environment_with(TMPDIR=str(tmp_path), **real), port
    ) as demo:
        with signed_in(address, "administrator", cast.PASSWORD) as administrator:
            assert "simulated" in administrator.page("/sensors/").lower()
        with signed_in(address, "caregiver", cast.PASSWORD) as caregiver:
            eventually(caregiver.alerted, "an alert")
            assert caregiver.alerted() == [cast.DISTRESSED.name]
        with signed_in(address, "clinician", cast.PASSWORD) as clinician:
            history = clinician.export(resident_id=1, rows="quarter_hours", days=40)
        assert len(history) > 30 * 96
        assert {row["simulated"] for row in history} == {"true"}

        demo.send_signal(signal.SIGINT)
        assert demo.wait(PATIENCE_S) == 0
    assert (processes_of(tmp_path), list(tmp_path.iterdir())) == ({}, [])


def test_serve_on_an_empty_folder_prints_a_link_that_makes_the_first_administrator(tmp_path):
    command = [script("mien"), "serve", f"--port={free_port()}"]
    environment = environment_with(MIEN_DATA_DIR=str(tmp_path / "new"))
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as serve:
        try:
            link = next(line.strip() for line in serve.stdout if "/welcome/" in line)
            assert "first administrator" in httpx.get(link, trust_env=False, timeout=PATIENCE_S).text
        finally:
            serve.terminate()


def test_serve_replaces_a_process_that_dies_and_none_outlives_it(tmp_path):
    def schedulers():
        return {pid for pid, command in processes_of(tmp_path).items() if "beat" in command}

    port = free_port()
    with running(
        [script("mien"), "serve", f"--port={port}"], environment_with(MIEN_DATA_DIR=str(tmp_path)), port
    ) as serve:
        assert "already serving" in refusal("serve", f"--port={free_port()}", folder=tmp_path)
        eventually((tmp_path / "queue" / "upkeep").exists, "the first sweep")
        [first] = schedulers()
        os.kill(first, signal.SIGKILL)
        eventually(lambda: schedulers() - {first}, "another scheduler")
        serve.kill()
        eventually(lambda: not processes_of(tmp_path), "its processes to end")
    assert not listens(port)


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_in_use_is_refused_with_what_to_do(tmp_path, command):
    port = free_port()
    with socket.create_server(("127.0.0.1", port)):
        assert "Choose another with --port" in refusal(command, f"--port={port}", folder=tmp_path)
