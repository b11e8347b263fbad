import secrets
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from healthcare.operations import certificates, lan
from healthcare.operations.management import MienCommand
from healthcare.operations.processes import StartError
from healthcare.site import data_folder, environment


class Command(MienCommand):
    help = "Make the passwords and the proxy's certificate for compose.yaml. Passwords that exist are kept."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--passwords", type=Path, required=True, metavar="FOLDER", help="for PostgreSQL and Redis")
        parser.add_argument("--tls", type=Path, required=True, metavar="FOLDER", help="for the proxy")
        lan.add_certificate_options(parser)

    def handle(self, *, passwords: Path, tls: Path, cert: Path | None, key: Path | None, **options: Any) -> str:
        try:
            _make_passwords(passwords)
            made = _make_certificate(cert, key)
            both = b"\n".join(path.read_bytes() for path in dict.fromkeys([made.chain, made.key]))
            data_folder.replace(tls / "server.pem", both)
            if environment.flag("MIEN_MORE_MACHINES"):  # For PostgreSQL and Redis.
                data_folder.replace(passwords / "stores.pem", both).chmod(0o644)
        except (StartError, OSError) as error:
            raise CommandError(error) from error
        return certificates.advice(settings.PUBLIC_ADDRESS, made)


def _make_passwords(folder: Path) -> None:
    """Each server runs as a user of its own, so all may read them. Only those containers have the folder."""
    for name in ("postgres", "redis"):
        data_folder.write_once(folder / name, secrets.token_hex(24), mode=0o644)
    data_folder.write_once(folder / "redis.conf", f"requirepass {(folder / 'redis').read_text()}\n", mode=0o644)


def _make_certificate(cert: Path | None, key: Path | None) -> certificates.Certificates:
    if cert and key:
        return certificates.of_the_home(settings.DATA_DIR / "tls", cert, key)
    if cert or key:
        raise StartError("Give both --cert and --key.")
    if wrong := [name for name in settings.ALLOWED_HOSTS if not lan.is_name(name)]:
        raise StartError(f"MIEN_ALLOWED_HOSTS takes names and IPv4 addresses, without https:// or a port: {wrong[0]}")
    return certificates.of_our_own(settings.DATA_DIR / "tls", [name.lower() for name in settings.ALLOWED_HOSTS])
