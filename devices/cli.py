"""`mien-agent`. What is slow to import is imported inside the commands, so that `--help` answers at once."""

import logging
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer, echo, prompt

from devices.footprint import compile_elsewhere, keep_small, leave_out
from recognition.errors import InputError
from recognition.version import show_version

if TYPE_CHECKING:
    from devices.config import Config, SourceConfig

TOKEN_VARIABLE = "MIEN_AGENT_TOKEN"
BETWEEN_CHECKS_S = 1

Server = Annotated[str, Argument(metavar="URL", help="The server's address. Plain HTTP works on this computer only.")]
ConfigFile = Annotated[Path | None, Option("--config", help="In place of ~/.config/mien/agent.toml.")]
Serial = Annotated[str | None, Option(help="Which RealSense, if several are plugged in.")]
Stdin = Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="Take raw 16-bit frames from standard input.")]
Files = Annotated[list[Path] | None, Option("--replay", metavar="PATH", help="Take frames or a recording from here.")]
Kind = Annotated[str | None, Option("--sensor", help="The kind of sensor that took the frames, such as kinect2.")]
FocalPx = Annotated[float | None, Option(help="Or its focal length, in pixels.")]
DepthScale = Annotated[float | None, Option(help="The millimetres in one unit of depth.")]
CaFile = Annotated[Path | None, Option(help="The certificate to trust, behind a proxy that has the home's own.")]
Root = Annotated[Path, Option(help="Act on the system in this folder, such as a card. Nothing is started there.")]
Verbose = Annotated[bool, Option("--verbose", help="Log every report.")]

app = Typer(
    help="The room agent: it sends a Mien server one resident's head in depth, and nothing else of the room.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(show_version)


@app.command()
def install(
    server: Annotated[str | None, Argument(metavar="URL", help="The server's address.")] = None,
    code: Annotated[str | None, Argument(help="From the server's Sensors page.")] = None,
    serial: Serial = None,
    stdin: Stdin = None,
    pipe: Annotated[str | None, Option(metavar="COMMAND", help="The program that writes the frames.")] = None,
    files: Files = None,
    kind: Kind = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    ca_file: CaFile = None,
    check: Annotated[bool, Option(help="Show the placement check.")] = True,
    root: Root = Path("/"),
) -> None:
    """As root: set up the service, pair, check the placement and start. Without URL and CODE, keep the pairing."""
    from devices.installing import service
    from devices.installing.computer import Computer

    with _explaining(logging.WARNING):
        source = _source(serial, stdin, files, sensor=kind, focal_px=focal_px, depth_scale_mm=depth_scale_mm)
        _check_source(source)
        if not code and (server or serial or stdin or files or ca_file):
            raise InputError("To pair, give both the address and the code from the server's Sensors page.")
        invitation = service.Invitation(server, code, source, ca_file) if server and code else None
        for line in service.install(Computer.at(root), invitation, pipe, check=check):
            echo(line)


@app.command()
def uninstall(root: Root = Path("/")) -> None:
    """As root: stop the service, and remove it with its tokens and waiting clips."""
    from devices.installing import service
    from devices.installing.computer import Computer

    with _explaining(logging.WARNING):
        service.uninstall(Computer.at(root))
        echo("The agent is removed. Retire its sensors on the Sensors page. The program is still in /opt/mien.")


@app.command()
def update(
    wheel: Annotated[Path, Argument(help="Mien's wheel, with its constraints.txt in the same folder.")],
) -> None:
    """As root: install another version beside this one, try it, and change over to it."""
    from devices.installing import versions
    from devices.installing.computer import Computer

    with _explaining(logging.WARNING):
        echo(f"This room now runs {versions.update(Computer.at(Path('/')), wheel)}.")


@app.command()
def rollback() -> None:
    """As root: go back to the version from before the last update. It needs no network."""
    from devices.installing import versions
    from devices.installing.computer import Computer

    with _explaining(logging.WARNING):
        echo(f"This room now runs {versions.roll_back(Computer.at(Path('/')))}.")


@app.command()
def pair(
    server: Server,
    code: Annotated[str, Argument(help="From the server's Sensors page.")],
    serial: Serial = None,
    stdin: Stdin = None,
    files: Files = None,
    kind: Kind = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    ca_file: CaFile = None,
    config_file: ConfigFile = None,
) -> None:
    """Join a server, with the RealSense that is plugged in or another source. Once for each sensor."""
    from devices import pairing
    from devices.config_file import location

    with _explaining(logging.WARNING):
        path = config_file or location()
        source = _source(serial, stdin, files, sensor=kind, focal_px=focal_px, depth_scale_mm=depth_scale_mm)
        _check_source(source)
        paired = pairing.pair(path, server, code, source, ca_file)
        echo(f"Paired as {paired.name}, and saved in {path}.\nNow start `mien-agent run`, or restart it if it runs.")


@app.command()
def run(
    config_file: ConfigFile = None,
    quiet: Annotated[bool, Option("--quiet", help="Log only what goes wrong.")] = False,
    verbose: Verbose = False,
) -> None:
    """Watch with every paired sensor, until stopped."""
    from devices.config_file import load, location
    from recognition.camera import UnknownCameraError

    with _explaining(logging.DEBUG if verbose else logging.WARNING if quiet else logging.INFO):
        config = load(config_file or location())
        compile_elsewhere()
        for sensor in config.sensors:
            with suppress(UnknownCameraError):  # It reports that as its fault, and the room's other sensors go on.
                _check_source(sensor)
        _watch(config)


@app.command()
def check(
    watch: Annotated[bool, Option("--watch", help="Keep checking while you move the sensor, until Ctrl-C.")] = False,
    empty_room: Annotated[
        bool, Option("--empty-room", help="With nobody in view: have the server keep which things pass for heads.")
    ] = False,
    serial: Serial = None,
    stdin: Stdin = None,
    files: Files = None,
    kind: Kind = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    config_file: ConfigFile = None,
) -> None:
    """Say how well the sensor sees a face, and what to move. It stores no picture, and exits with 0 if all is well."""
    from devices import placement_cli, uplink
    from devices.config_file import load, location
    from devices.installing import service
    from devices.sources.opening import open_source
    from recognition.faces.finder import Finder

    with _explaining(logging.WARNING), ExitStack() as opened:
        source = _source(serial, stdin, files, sensor=kind, focal_px=focal_px, depth_scale_mm=depth_scale_mm)
        server = None
        if path := config_file or (location() if location().exists() else service.paired_config()):
            config = load(path)
            if sensor := config.sensor_with(source):
                source, server = sensor, uplink.Uplink(opened.enter_context(uplink.connect(config)), sensor.token)
        _check_source(source)
        finder, frames = Finder.load(), opened.enter_context(closing(open_source(source)))
        while True:
            result = placement_cli.check_once(finder, frames, server, empty_room=empty_room)
            echo("\n".join(placement_cli.in_words(result)))
            if not watch:
                raise Exit(int(not placement_cli.is_well(result)))
            echo()
            time.sleep(BETWEEN_CHECKS_S)


@app.command()
def replay(
    server: Server,
    paths: Annotated[list[Path], Argument(help="Frames, folders of frames, or recordings.")],
    once: Annotated[bool, Option("--once", help="Send them all now, dated 10 s apart up to now, and exit.")] = False,
    kind: Kind = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
    spool: Annotated[Path | None, Option(help="Where reports wait. By default, in memory.")] = None,
    ca_file: CaFile = None,
    verbose: Verbose = False,
) -> None:
    """Act as one sensor that sees these files, a clip every 10 s. Its token is asked for, or in MIEN_AGENT_TOKEN."""
    from devices.config import Config, checked

    with _explaining(logging.DEBUG if verbose else logging.INFO):
        files = {"paths": paths, "sensor": kind, "focal_px": focal_px, "depth_scale_mm": depth_scale_mm}
        sensors = [{"token": _token(), "replay": files}]
        config = checked(Config, {"server": server, "spool": spool, "ca_file": ca_file, "sensors": sensors})
        if once:
            _play_once(config)
        else:
            _check_source(config.sensors[0])
            _watch(config)


def _source(serial: str | None, stdin: str | None, files: list[Path] | None, **camera: Any) -> "SourceConfig":
    from devices.config import SourceConfig, checked

    if not (stdin or files) and any(value is not None for value in camera.values()):
        raise InputError("A RealSense knows its own calibration. Describe a camera only with --stdin or --replay.")
    width, _, height = (stdin or "").lower().partition("x")
    sources = {
        "realsense": {"serial": serial or ""},
        "stdin": stdin and {"width": width, "height": height, **camera},
        "replay": files and {"paths": [path.absolute() for path in files], **camera},
    }
    return checked(SourceConfig, {name: source for name, source in sources.items() if source})


def _check_source(source: "SourceConfig") -> None:
    from devices.sources.replay import Replay

    if source.replay:
        Replay(source.replay).count()
    if source.stdin:
        source.stdin.intrinsics.checked()


def _watch(config: "Config") -> None:
    from devices.running import assembled, keep_watch

    keep_small()
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with assembled(config) as agents:
        keep_watch(agents, stop)


def _play_once(config: "Config") -> None:
    from devices.running import assembled, play_once
    from devices.sources.replay import Replay

    files = config.sensors[0].replay
    assert files
    clips = Replay(files).count()
    keep_small()
    with assembled(config) as [agent]:
        for sight, count in play_once(agent, clips).most_common():
            echo(f"{sight}: {count}")


def _token() -> str:
    """Never an option, since every user of a computer can read its command lines."""
    if token := os.environ.get(TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise InputError(f"Set {TOKEN_VARIABLE} to a paired sensor's token, or use `mien-agent pair --replay`.")
    return str(prompt("The sensor's token", hide_input=True))


@contextmanager
def _explaining(log_level: int) -> Iterator[None]:
    """Log what the agent does, and end with a sentence instead of a traceback."""
    leave_out("httpx._main")  # httpx's own command line, which would load rich, click and pygments.
    from devices.running import StoppedError
    from devices.sources import SensorFaultError
    from devices.uplink import UplinkError

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("devices").setLevel(log_level)
    try:
        yield
    except (InputError, StoppedError, SensorFaultError, UplinkError) as error:
        lead = {SensorFaultError: "The sensor has a fault: ", UplinkError: "That failed: "}
        opening = next((words for kind, words in lead.items() if isinstance(error, kind)), "")
        echo(f"{opening}{error}", err=True)
        raise Exit(1) from error
