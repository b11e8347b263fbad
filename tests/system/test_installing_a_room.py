"""From a pairing code to an observation, over the HTTPS of `mien serve --lan`."""

import subprocess

from harness.database import queries, seed
from harness.installation import (
    PATIENCE_S,
    environment_with,
    eventually,
    free_port,
    running,
    script,
)
from harness.shell import shell_of
from recognition import SAMPLES


def test_a_room_pairs_checks_its_placement_and_runs(tmp_path):
    port, data = free_port(), tmp_path / "server"
    server, address = environment_with(MIEN_DATA_DIR=str(data)), f"https://127.0.0.1:{port}"
    room = environment_with(XDG_CONFIG_HOME=str(tmp_path), XDG_RUNTIME_DIR=str(tmp_path))

    def agent(*arguments):
        command = [script("mien-agent"), *arguments]
        return subprocess.run(command, env=room, capture_output=True, text=True, timeout=PATIENCE_S)

    def pair(code):
        return agent("pair", address, code, "--replay", SAMPLES / "chair/happy")

    with (
        running([script("mien"), "serve", "--lan", "--bind=127.0.0.1", f"--port={port}"], server, port),
        shell_of(server | {"MIEN_TRUSTED_CERTIFICATE": str(data / "tls/trusted.pem")}) as desk,
    ):
        desk.submit(seed.open_home).result()
        resident = desk.submit(seed.move_in, "Ada").result()
        code = desk.submit(seed.pairing_code).result()

        assert "not the server that made this code" in pair(code[:-4] + "AAAA").stderr
        assert "certificate verify failed" in pair(code[:14]).stderr
        assert "Paired as Room 1" in pair(code).stdout
        saved = (tmp_path / "mien/agent.toml").read_text()
        assert "used or expired" in pair(code).stderr
        assert [(path.read_text(), path.stat().st_mode & 0o777) for path in tmp_path.glob("mien/*")] == [(saved, 0o600)]

        assert "Face width" in agent("check").stdout
        assert desk.submit(queries.clips_stored, [resident.id]).result() == 0
        with subprocess.Popen([script("mien-agent"), "run"], env=room) as watching:
            try:
                eventually(lambda: desk.submit(queries.clips_stored, [resident.id]).result(), "an observation")
            finally:
                watching.terminate()
        assert watching.returncode == 0
