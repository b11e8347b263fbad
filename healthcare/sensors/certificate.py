"""The certificate that rooms and phones are to trust, when Mien serves HTTPS itself."""

import ssl
from pathlib import Path

from django.conf import settings

from devices import wire


def to_trust() -> bytes | None:
    """In DER format."""
    path = settings.TRUSTED_CERTIFICATE
    return ssl.PEM_cert_to_DER_cert(Path(path).read_text()) if path else None


def pairing_code(secret: str) -> str:
    certificate = to_trust()
    return wire.join_code(secret, wire.pin_of(certificate) if certificate else "")
