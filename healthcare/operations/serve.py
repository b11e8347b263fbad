"""The server on one machine: the same programs as in `compose.yaml`, under one supervisor."""

import argparse
import errno
import fcntl
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from healthcare.operations import programs
from healthcare.operations.lan import Lan
from healthcare.operations.processes import StartError, Supervisor
from healthcare.site import data_folder, environment
from recognition.errors import InputError

# Passwords and tokens must not cross a network in the clear, so other machines come in through --lan or a TLS proxy.
HOST = "127.0.0.1"
DEFAULT_PORT = 8000
ADDRESS_FILE = "address"


def address(port: int) -> str:
    return f"http://{HOST}:{port}"


def public_address(port: int, lan: Lan | None) -> str:
    """Where a browser finds Mien, which behind a TLS proxy is not where it listens."""
    if environment.text("MIEN_PUBLIC_ADDRESS") or (settings.SECURE_SSL_REDIRECT and not lan):
        return str(settings.PUBLIC_ADDRESS)
    return lan.address(port) if lan else address(port)


@contextmanager
def known_at(where: str) -> Iterator[None]:
    """For other commands, which cannot see the options that `mien serve` was given."""
    file = data_folder.replace(settings.DATA_DIR / ADDRESS_FILE, where.encode())
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def current_address() -> str:
    file = settings.DATA_DIR / ADDRESS_FILE
    return file.read_text() if file.exists() else str(settings.PUBLIC_ADDRESS)


def host_of(lan: Lan | None) -> str:
    return lan.host if lan else HOST


def start(supervisor: Supervisor, port: int, workers: int, lan: Lan | None = None) -> None:
    """Returns once pages can be asked for: with `--preload`, gunicorn listens only when it has loaded Django."""
    tls = (f"--certfile={lan.certificates.chain}", f"--keyfile={lan.certificates.key}") if lan else ()
    web = programs.web(f"{host_of(lan)}:{port}", tls=tls)
    supervisor.start(web, programs.reader(workers), programs.ALERTS, programs.EXPORTS, programs.SCHEDULER)
    supervisor.wait_until(lambda: listens(port, host_of(lan)))


def listens(port: int, host: str = HOST) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def check_free(port: int, host: str = HOST) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise StartError(f"{host} is not an address of this machine. Choose another with --bind.") from error
        raise StartError(f"Port {port} is in use or forbidden. Choose another with --port.") from error


def leave_sqlite_behind() -> None:
    from healthcare.home.queries import the_home  # Too slow for `--help`.

    if connection.vendor == "postgresql":
        data_folder.note_move(settings.DATA_DIR, the_home().uuid)


def check_model() -> None:
    if settings.RECOGNITION_MODEL:
        from healthcare.ingest.recogniser import load_reader  # Slow to import.

        try:
            load_reader()
        except InputError as error:
            raise StartError(f"MIEN_MODEL cannot be used. {error}") from error


@contextmanager
def sole_use_of(folder: Path) -> Iterator[None]:
    with (folder / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise StartError(f"Mien is already serving {folder}. Stop that one first.") from error
        yield


def add_port_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help=f"to listen on (default {DEFAULT_PORT})")


def port_number(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)
