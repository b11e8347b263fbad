"""The agent's user, unit, udev rule and pairing. Every step can be taken again."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from devices import pairing, uplink
from devices.config import SensorConfig, SourceConfig
from devices.config_file import load
from devices.installing.computer import ENVIRONMENT, PROGRAM, Computer
from recognition.errors import InputError
from recognition.files.folders import blaming

USER, UNIT = "mien", "mien-agent.service"
HOME, CACHE = "/var/lib/mien", "/var/cache/mien-agent"
CONFIG = f"{HOME}/.config/mien/agent.toml"
FILES = (f"/etc/systemd/system/{UNIT}", "/etc/udev/rules.d/99-mien-realsense.rules", "/etc/sysusers.d/mien-agent.conf")
"""Each is a copy of the file of that name in this folder."""
PIPE_UNIT = f"/etc/systemd/system/{UNIT}.d/pipe.conf"
SERVERS_UNIT = "/etc/systemd/system/mien.service"

_PLAIN_COMMAND = r"/[\w./=, +-]+"
"""It means the same to systemd and to a shell."""


@dataclass(frozen=True)
class Invitation:
    server: str
    code: str
    source: SourceConfig
    ca_file: Path | None = None


def install(computer: Computer, invitation: Invitation | None, pipe: str | None, *, check: bool) -> Iterator[str]:
    """Yields what to tell the user. A room that runs goes on running if the pairing fails."""
    _refuse_slips(computer, invitation, pipe)
    for path in FILES:
        computer.write(path, Path(__file__).with_name(Path(path).name).read_text(encoding="utf-8"))
    computer.run("systemd-sysusers", f"--root={computer.root}", Path(FILES[-1]).name)
    try:
        if invitation:
            yield _pair(computer / CONFIG, invitation)
    finally:
        _hand_over_home(computer)
    sensors = load(computer / CONFIG).sensors
    if not any(sensor.stdin for sensor in sensors):
        (computer / PIPE_UNIT).unlink(missing_ok=True)
    elif pipe:
        computer.write(PIPE_UNIT, f"[Service]\nExecStart=\nExecStart=/bin/sh -c '{pipe} | {PROGRAM} run'\n")
    computer.run("systemctl", f"--root={computer.root}", "enable", UNIT)
    if not computer.is_running:
        yield "The agent will start when that system does."
        return
    computer.run("runuser", "-u", USER, "--", PROGRAM, "--version")  # Its Python may lie where only root can look.
    computer.run("udevadm", "control", "--reload")
    computer.run("udevadm", "trigger", "--settle", "--subsystem-match=usb")
    computer.run("systemctl", "daemon-reload")
    try:
        if check:
            yield "Checking the placement. The first time takes a few minutes."
            computer.run("systemctl", "stop", UNIT)  # Only one program can open a sensor.
            yield from (
                _check(computer, each) for each in sensors if not invitation or each.source == invitation.source
            )
    finally:
        computer.run("systemctl", "restart", UNIT)
    yield "The agent runs, and starts with the computer. Repeat the check from the sensor's page."


def uninstall(computer: Computer) -> None:
    """A server on the same computer has the same user and home, and keeps them."""
    if (computer / FILES[0]).exists():
        if computer.is_running:
            computer.run("systemctl", "stop", UNIT)  # That erases the spool.
        computer.run("systemctl", f"--root={computer.root}", "disable", UNIT)
    for path in (*FILES, PIPE_UNIT, CONFIG):
        (computer / path).unlink(missing_ok=True)
    shutil.rmtree(computer / CACHE, ignore_errors=True)
    for folder in ((computer / PIPE_UNIT).parent, *_config_folders(computer)):
        with suppress(OSError):
            folder.rmdir()
    if computer.ids_of(USER) and not (computer / HOME).exists() and not (computer / SERVERS_UNIT).exists():
        elsewhere = [] if computer.root == Path("/") else [f"--prefix={computer.root}"]
        computer.run("userdel", *elsewhere, USER)
        computer.run("groupdel", *elsewhere, USER, may_fail=True)  # Some systems remove it with the user.
    if computer.is_running:
        computer.run("systemctl", "daemon-reload")
        computer.run("udevadm", "control", "--reload")


def paired_config() -> Path | None:
    """That of this computer's service, if it has one and is paired."""
    if not Path(FILES[0]).exists():
        return None
    try:
        Path(CONFIG).stat()
    except FileNotFoundError:
        return None
    except PermissionError as error:
        raise InputError("This room's pairing belongs to the agent's service, so run this with sudo.") from error
    return Path(CONFIG)


def _refuse_slips(computer: Computer, invitation: Invitation | None, pipe: str | None) -> None:
    """Before anything is changed, and before the code is spent."""
    if not os.path.lexists(computer / PROGRAM):
        raise InputError(f"The service runs {PROGRAM}, which is not there. Install Mien into {ENVIRONMENT} first.")
    if pipe and not re.fullmatch(_PLAIN_COMMAND, pipe):
        raise InputError("--pipe takes a program's full path and plain arguments. Put anything more in a script.")
    if invitation:
        is_piped = bool(invitation.source.stdin)
    elif (computer / CONFIG).exists():
        is_piped = any(sensor.stdin for sensor in load(computer / CONFIG).sensors)
    else:
        raise InputError("This room is not paired yet. Give the address and the code from the server's Sensors page.")
    if is_piped and not (pipe or (computer / PIPE_UNIT).exists()):
        raise InputError("The frames come on standard input, so give the program that writes them with --pipe.")
    if pipe and not is_piped:
        raise InputError("With --pipe, give the size of the frames with --stdin, and the camera with --sensor.")


def _pair(path: Path, invitation: Invitation) -> str:
    try:
        paired = pairing.pair(path, invitation.server, invitation.code, invitation.source, invitation.ca_file)
    except uplink.RefusedError:
        if not _is_still_paired(path, invitation.source):
            raise
        return "That code is used, expired or mistyped. This sensor is still paired from before, and stays as it was."
    return f"Paired as {paired.name}."


def _is_still_paired(path: Path, source: SourceConfig) -> bool:
    if not path.exists():
        return False
    config = load(path)
    with suppress(uplink.UnknownSensorError), uplink.connect(config) as client:
        return any(uplink.Uplink(client, each.token).greet() for each in config.sensors if each.source == source)
    return False


def _hand_over_home(computer: Computer) -> None:
    ids = computer.ids_of(USER)
    if not ids:
        raise InputError(f"The user {USER} is not in {computer / '/etc/passwd'}. It must be a local user.")
    with blaming(computer / HOME):
        for path in (computer / CONFIG, *_config_folders(computer)):
            if path.exists():
                os.chown(path, *ids, follow_symlinks=False)


def _config_folders(computer: Computer) -> tuple[Path, ...]:
    """Innermost first, and the home last."""
    return tuple((computer / CONFIG).parents[:3])


def _check(computer: Computer, sensor: SensorConfig) -> str:
    """As the agent's user, so that it also shows whether that user may open the sensor."""
    command = shlex.join([PROGRAM, "check", *_options_of(sensor)])
    if sensor.stdin:
        [pipe] = re.findall(r"'(.*) \|", (computer / PIPE_UNIT).read_text(encoding="utf-8"))
        command = f"{pipe} | {command}"
    cache, ids = computer / CACHE, computer.ids_of(USER)
    assert ids
    cache.mkdir(parents=True, exist_ok=True)
    os.chown(cache, *ids)  # The service finds the kernels that the check compiles.
    settings = (f"XDG_CONFIG_HOME={HOME}/.config", f"NUMBA_CACHE_DIR={CACHE}")
    return computer.run("runuser", "-u", USER, "--", "env", *settings, "sh", "-c", command, may_fail=True)


def _options_of(sensor: SensorConfig) -> Iterator[str]:
    if sensor.realsense.serial:
        yield f"--serial={sensor.realsense.serial}"
    if sensor.stdin:
        yield f"--stdin={sensor.stdin.width}x{sensor.stdin.height}"
    if sensor.replay:
        yield from (f"--replay={path}" for path in sensor.replay.paths)
    if camera := sensor.stdin or sensor.replay:
        given = {"sensor": camera.sensor, "focal-px": camera.focal_px, "depth-scale-mm": camera.depth_scale_mm}
        yield from (f"--{name}={value}" for name, value in given.items() if value is not None)
