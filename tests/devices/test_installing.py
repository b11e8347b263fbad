"""Against a system in a temporary folder. A command that would reach the running system is only noted down."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import pytest
from typer.testing import CliRunner

from devices import config_file, uplink, wire
from devices.cli import app
from devices.config import SourceConfig
from devices.installing import service, versions
from devices.installing.computer import PROGRAM, Computer
from recognition.errors import InputError
from tests import needs

SERVER, CODE = "https://mien.test", "ABCD-EFGH-IJKL"
PIPED = ("--stdin=1280x800", "--sensor=gemini-335")


@pytest.fixture
def root(tmp_path):
    if os.geteuid():
        needs.missing("root, to give files to the agent's user")
    needs.program("systemd-sysusers")
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
    (tmp_path / "etc/group").write_text("root:x:0:\nvideo:x:44:\n")
    put_version(tmp_path / "opt/mien", "1")
    umask = os.umask(0o077)
    yield tmp_path
    os.umask(umask)


@pytest.fixture(autouse=True)
def codes(monkeypatch):
    """Those that the server would still take."""
    unused = {wire.split_code(CODE)[0]}

    def answer(request):
        if request.url.path == wire.PATH:
            return httpx.Response(202, json={"issued_at": "2027-03-01T12:00:00Z"})
        if (code := wire.Pairing.model_validate_json(request.content).code) not in unused:
            return httpx.Response(400, json={"detail": "The code is mistyped, used or expired."})
        unused.remove(code)
        return httpx.Response(201, json={"sensor_id": 1, "name": "Room 1", "token": "secret"})

    transport = httpx.MockTransport(answer)
    monkeypatch.setattr(uplink, "connect", lambda config: httpx.Client(base_url=SERVER, transport=transport))
    return unused


@dataclass(frozen=True)
class Running(Computer):
    is_running: bool = True
    noted: list[str] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)

    def run(self, *command, may_fail=False):
        if f"--root={self.root}" in command:
            return super().run(*command)
        self.noted.append(line := " ".join(map(str, command)))
        if self.failing and self.failing[0] in line:
            raise InputError(f"{self.failing.pop(0)} failed")
        if "pip" in command:
            put_version(command[0].parents[1], Path(command[-1]).name.split("-")[1])
        return command[0].read_text() if command[0] == self / PROGRAM else ""


def put_version(environment, version):
    (environment / "bin").mkdir(parents=True, exist_ok=True)
    (environment / "bin/mien-agent").write_text(version)


def agent(root, *arguments):
    return CliRunner().invoke(app, [*arguments, f"--root={root}"])


def files_in(root):
    files = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(root)): path.is_symlink() or path.read_bytes() for path in files}


def wheel(folder, version):
    (folder / "constraints.txt").touch()
    (path := folder / f"mien-{version}-py3-none-any.whl").touch()
    return path


def test_one_command_makes_the_user_the_unit_and_the_rule_and_pairs(root):
    assert "Paired as Room 1" in agent(root, "install", SERVER, CODE).stdout
    assert "video:x:44:mien" in (root / "etc/group").read_text()
    assert (root / "etc/systemd/system/multi-user.target.wants/mien-agent.service").is_symlink()
    assert (root / "etc/udev/rules.d/99-mien-realsense.rules").stat().st_mode & 0o777 == 0o644
    config = root / "var/lib/mien/.config/mien/agent.toml"
    assert config_file.load(config).sensors[0].token == "secret"
    owners = {(path.stat().st_uid, path.stat().st_gid) for path in (config, *config.parents[:3])}
    assert owners == {Computer(root, False).ids_of("mien")} != {(0, 0)}


def test_it_can_be_run_again_with_the_spent_code_or_with_none(root):
    agent(root, "install", SERVER, CODE)
    installed = files_in(root)
    (root / "etc/systemd/system/mien-agent.service").unlink()
    assert "still paired" in agent(root, "install", SERVER, CODE).stdout
    assert agent(root, "install").exit_code == 0
    assert files_in(root) == installed
    assert "used or expired" in agent(root, "install", SERVER, CODE, "--serial=2").stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "not paired yet"),
        ([SERVER], "both the address and the code"),
        ([SERVER, CODE, *PIPED], "with --pipe"),
        ([SERVER, CODE, "--pipe=/opt/frames"], "with --stdin"),
        ([SERVER, CODE, *PIPED, "--pipe=/opt/frames '50%'"], "in a script"),
        ([SERVER, CODE, "--stdin=640x480", "--pipe=/opt/frames"], "does not tell its sensor"),
    ],
)
def test_a_slip_changes_nothing_and_keeps_the_code(root, codes, arguments, advice):
    before = files_in(root)
    assert advice in agent(root, "install", *arguments).stderr
    assert (files_in(root), len(codes)) == (before, 1)


def test_a_running_room_is_checked_as_the_agents_user_while_the_service_is_stopped(root):
    computer, source = Running(root), SourceConfig(stdin={"width": 1280, "height": 800, "sensor": "gemini-335"})
    list(service.install(computer, service.Invitation(SERVER, CODE, source), "/opt/frames 30", check=True))
    stop, check, start = computer.noted[-3:]
    assert (stop, start) == ("systemctl stop mien-agent.service", "systemctl restart mien-agent.service")
    assert check.startswith("runuser -u mien -- ")
    assert check.endswith(f"/opt/frames 30 | {PROGRAM} check {' '.join(PIPED)}")
    list(service.install(computer, None, None, check=False))
    assert f"'/opt/frames 30 | {PROGRAM} run'" in (computer / service.PIPE_UNIT).read_text()


@pytest.mark.parametrize("has_a_server", [False, True])
def test_uninstalling_leaves_nothing_but_what_a_server_there_needs(root, has_a_server):
    agent(root, "install", SERVER, CODE, *PIPED, "--pipe=/opt/frames")
    if has_a_server:
        (root / "var/lib/mien/database").touch()
    assert [agent(root, "uninstall").exit_code for _ in range(2)] == [0, 0]
    left = {name for name in files_in(root) if "mien" in name} - {"opt/mien/bin/mien-agent"}
    assert left == ({"var/lib/mien/database"} if has_a_server else set())
    assert ("mien" in (root / "etc/passwd").read_text() + (root / "etc/group").read_text()) == has_a_server


def test_the_check_in_a_terminal_obeys_the_pairing_of_the_service(root, monkeypatch):
    agent(root, "install", SERVER, CODE, *PIPED, "--pipe=/bin/frames")
    monkeypatch.setattr(service, "FILES", [str(root) + path for path in service.FILES])
    monkeypatch.setattr(service, "CONFIG", str(root) + service.CONFIG)
    result = CliRunner().invoke(app, ["check", "--empty-room"], env={"XDG_CONFIG_HOME": str(root / "root/.config")})
    assert "has not consented, or is paused" in result.stderr


def test_a_room_is_updated_goes_back_and_keeps_two_versions(root):
    computer = Running(root)
    with pytest.raises(InputError, match="no version to go back to"):
        versions.roll_back(computer)
    assert versions.update(computer, wheel(root, "2")) == "2"
    assert [versions.roll_back(computer) for _ in range(2)] == ["1", "2"]
    assert [versions.update(computer, wheel(root, each)) for each in "34"] == ["3", "4"]
    assert versions.roll_back(computer) == "3"
    assert sorted(path.name[0] for path in (root / "opt/mien-versions").iterdir()) == ["3", "4", "p"]


@pytest.mark.parametrize("step", ["pip install", "devices.footprint", "install --no-check"])
def test_an_update_that_fails_leaves_both_versions_as_they_were(root, step):
    computer, newest = Running(root), wheel(root, "3")
    versions.update(computer, wheel(root, "2"))
    before = files_in(root)
    computer.failing.append(step)
    with pytest.raises(InputError, match=step):
        versions.update(computer, newest)
    assert (files_in(root), (computer / PROGRAM).read_text()) == (before, "2")
    assert versions.roll_back(computer) == "1"


def test_an_update_never_replaces_a_server(root):
    (root / "opt/mien/lib/python3.12/site-packages/django").mkdir(parents=True)
    with pytest.raises(InputError, match="also holds the server"):
        versions.update(Running(root), wheel(root, "2"))


def test_an_address_without_its_scheme_keeps_the_code(root, codes):
    assert "begin its address with https://" in agent(root, "install", "mien.test:8000", CODE).stderr
    assert len(codes) == 1
