"""`mien-agent`. What is slow to import is imported inside the commands, so that `--help` answers at once."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer, echo, prompt

from recognition.errors import InputError

if TYPE_CHECKING:
    from devices.config import Config

TOKEN_VARIABLE = "MIEN_AGENT_TOKEN"

app = Typer(
    help="The room agent: it sends a Mien server one resident's head in depth, and nothing else of the room.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def run(
    config_file: Annotated[Path, Argument(help="A TOML file that names the server and the sensors.")],
    quiet: Annotated[bool, Option("--quiet", help="Log only what goes wrong.")] = False,
) -> None:
    """Watch with every sensor in a configuration file, until stopped."""
    from devices.config import Config

    with _explaining(logging.WARNING if quiet else logging.INFO):
        _watch(Config.load(config_file))


@app.command()
def replay(
    server: Annotated[str, Argument(help="The server's address. Plain HTTP works on this computer only.")],
    paths: Annotated[list[Path], Argument(help="Frames, or folders of frames.")],
    once: Annotated[bool, Option("--once", help="Send them all now, dated 10 s apart up to now, and exit.")] = False,
    sensor: Annotated[str | None, Option(help="The kind of sensor that took the frames, such as kinect2.")] = None,
    focal_px: Annotated[float | None, Option(help="Or its focal length, in pixels.")] = None,
    depth_scale_mm: Annotated[float | None, Option(help="The millimetres in one unit of depth.")] = None,
    spool: Annotated[Path | None, Option(help="Where reports wait. By default, in memory.")] = None,
    ca_file: Annotated[Path | None, Option(help="The certificate to trust, if it is the home's own.")] = None,
) -> None:
    """Act as one sensor that sees these files, a clip every 10 s. Its token is asked for, or in MIEN_AGENT_TOKEN."""
    from devices.config import Config

    with _explaining(logging.INFO):
        files = {"paths": paths, "sensor": sensor, "focal_px": focal_px, "depth_scale_mm": depth_scale_mm}
        values = {
            "server": server,
            "spool": spool,
            "ca_file": ca_file,
            "sensors": [{"token": _token(), "replay": files}],
        }
        config = Config.of({name: value for name, value in values.items() if value is not None})
        if once:
            _play_once(config)
        else:
            _watch(config)


def _watch(config: "Config") -> None:
    from devices.running import assembled, keep_watch
    from devices.sources import Replay

    for sensor in config.sensors:
        Replay(sensor.replay).count()
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with assembled(config) as agents:
        keep_watch(agents, stop)


def _play_once(config: "Config") -> None:
    from devices.running import assembled, play_once
    from devices.sources import Replay

    clips = Replay(config.sensors[0].replay).count()
    with assembled(config) as [agent]:
        for sight, count in play_once(agent, clips).most_common():
            echo(f"{sight}: {count}")


def _token() -> str:
    """Never an option, since every user of a computer can read its command lines."""
    if token := os.environ.get(TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise InputError(f"Set {TOKEN_VARIABLE} to the token that the server showed when the sensor was registered.")
    return str(prompt("The sensor's token", hide_input=True))


@contextmanager
def _explaining(log_level: int) -> Iterator[None]:
    """Log what the agent does, and end with a sentence instead of a traceback."""
    from devices.running import StoppedError

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("devices").setLevel(log_level)
    try:
        yield
    except (InputError, StoppedError) as error:
        echo(str(error), err=True)
        raise Exit(1) from error
