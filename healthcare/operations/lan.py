"""`mien serve --lan`: HTTPS for rooms and phones, with no proxy."""

import argparse
import re
import socket
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv4Address
from pathlib import Path

import psutil
from django.conf import settings
from django.db import DatabaseError, connection

from healthcare.operations import certificates
from healthcare.operations.certificates import Certificates
from healthcare.operations.processes import StartError

EVERYWHERE = "0.0.0.0"
LONGEST_OFF = timedelta(days=180)
"""A clock that is ahead by less may be right: the machine was off."""


@dataclass(frozen=True)
class Lan:
    host: str
    names: tuple[str, ...]
    certificates: Certificates
    follows_the_machine: bool = False
    """No name or address was chosen."""

    def address(self, port: int) -> str:
        return f"https://{self.names[0]}" + ("" if port == 443 else f":{port}")

    def is_outdated(self) -> bool:
        """After a power cut, the network may come up after Mien, and the true time later still."""
        has_new_names = self.follows_the_machine and not set(_own_names()) <= set(self.names)
        return has_new_names or (self.certificates.is_due_for_renewal() and _date_is_trusted())

    @property
    def environment(self) -> dict[str, str]:
        return {"MIEN_ALLOWED_HOSTS": ",".join(self.names), "MIEN_TRUSTED_CERTIFICATE": str(self.certificates.trusted)}


def add_options(parser: argparse.ArgumentParser) -> None:
    lan = parser.add_argument_group("for rooms and phones")
    lan.add_argument("--lan", action="store_true", help="serve HTTPS to the local network")
    lan.add_argument("--bind", type=IPv4Address, metavar="ADDRESS", help="listen on this IPv4 address alone")
    lan.add_argument("--name", type=_name, action="append", help="a name by which it is reached (default: its own)")
    add_certificate_options(lan)


def add_certificate_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--cert", type=Path, metavar="FILE", help="the home's certificate, followed by its issuer's")
    parser.add_argument("--key", type=Path, metavar="FILE", help="that certificate's key")


def prepare(
    *, lan: bool, bind: IPv4Address | None, name: list[str] | None, cert: Path | None, key: Path | None, **_: object
) -> Lan | None:
    if not lan:
        if bind or name or cert or key:
            raise StartError("--bind, --name, --cert and --key go with --lan.")
        return None
    if settings.SECURE_PROXY_SSL_HEADER:
        raise StartError("--lan takes the place of a proxy. Unset MIEN_BEHIND_TLS_PROXY, or leave --lan out.")
    if (cert or key) and not (cert and key and name):
        raise StartError("Give --cert, --key and the --name that the certificate is for, all three.")
    host, folder = str(bind or EVERYWHERE), settings.DATA_DIR / "tls"
    names = tuple(dict.fromkeys(name or (_own_names() if host == EVERYWHERE else [host])))
    if cert and key:
        return Lan(host, names, certificates.of_the_home(folder, cert, key))
    return Lan(host, names, certificates.of_our_own(folder, names), not name and host == EVERYWHERE)


def _date_is_trusted() -> bool:
    """A certificate by a wrong clock would lock out the phones on which staff could read of it."""
    from healthcare.home.models import LEAP  # Too slow for `--help`.
    from healthcare.home.queries import the_home
    from healthcare.workflows import clock

    try:
        clock.follow()
        return -LEAP < timedelta(seconds=the_home().clock_moved_s) < LONGEST_OFF
    except DatabaseError:
        connection.close()
        return False


def _own_names() -> list[str]:
    """Addresses first, since they work without any name service."""
    every = (each for interface in psutil.net_if_addrs().values() for each in interface)
    addresses = [IPv4Address(each.address) for each in every if each.family == socket.AF_INET]
    local = [str(each) for each in addresses if certificates.is_local(each) and not each.is_loopback]
    return [*local, f"{socket.gethostname().partition('.')[0].lower()}.local", "localhost", "127.0.0.1"]


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", text.lower()))


def _name(text: str) -> str:
    if not is_name(text):
        raise argparse.ArgumentTypeError("must be a host name or an IPv4 address, without https:// or a port")
    return text.lower()
