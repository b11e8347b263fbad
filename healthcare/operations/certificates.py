"""The certificates of `mien serve --lan`, and of the proxy in `compose.yaml`.

Rooms and phones trust an authority that is made once. The server's own certificate is made anew at each start, so
that it follows the machine's names and addresses without anyone pairing or installing again.
"""

import os
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, ip_address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from healthcare.operations.processes import StartError
from healthcare.site import data_folder

AUTHORITY_FILE = "authority.pem"
SERVED_FILE = "served.pem"
"""What is being served, without its key, for `mien doctor` to read the dates of."""
AUTHORITY_HOLDS = datetime(2000, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
"""Not counted from now. It is made once, and the clock may be wrong at that moment."""
RENEWED_WITHIN = timedelta(days=60)
SERVER_LASTS = timedelta(days=820)
"""Apple's systems refuse a server's certificate of over 825 days."""

# A phone that trusts the authority must not thereby trust it for a bank. It can vouch for these and no more.
LOCAL_DOMAINS = ("localhost", "local", "lan", "internal", "home.arpa")
LOCAL_NETWORKS = ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")

_USES = (
    "digital_signature content_commitment key_encipherment data_encipherment key_agreement key_cert_sign crl_sign "
    "encipher_only decipher_only"
)


@dataclass(frozen=True)
class Certificates:
    chain: Path
    key: Path
    trusted: Path
    """The one certificate that pairing codes pin, and that phones install."""
    holds: tuple[datetime, datetime] | None = None
    """From when to when, if Mien can make another."""

    def is_due_for_renewal(self) -> bool:
        return bool(self.holds and not self.holds[0] <= datetime.now(UTC) < self.holds[1] - RENEWED_WITHIN)

    @property
    def fingerprint(self) -> str:
        return x509.load_pem_x509_certificate(self.trusted.read_bytes()).fingerprint(hashes.SHA256()).hex(":").upper()


def advice(address: str, made: Certificates) -> str:
    from devices.wire import CERTIFICATE_PATH  # Too slow for `--help`.

    return f"Phones install {address}{CERTIFICATE_PATH}, whose SHA-256 fingerprint is\n  {made.fingerprint}"


def is_local(address: IPv4Address) -> bool:
    return any(address in ip_network(network) for network in LOCAL_NETWORKS)


def of_the_home(folder: Path, chain: Path, key: Path) -> Certificates:
    """The last of the chain is the one to trust, so a renewal by the same issuer needs no new pairing."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
        served = x509.load_pem_x509_certificates(chain.read_bytes())
    except (OSError, ValueError) as error:
        raise StartError(f"{chain} and {key} must be a certificate and its unencrypted key, in PEM: {error}") from error
    _note_served(folder, served)
    return Certificates(chain.absolute(), key.absolute(), _keep(folder / "trusted.pem", served[-1]))


def of_our_own(folder: Path, names: Sequence[str]) -> Certificates:
    authority_file, subjects = folder / AUTHORITY_FILE, [_subject(name) for name in names]
    if not authority_file.exists():
        _keep(authority_file, *_new_authority(subjects))
    authority = x509.load_pem_x509_certificate(authority_file.read_bytes())
    signer = load_pem_private_key(authority_file.read_bytes(), None)
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    permitted = authority.extensions.get_extension_for_class(x509.NameConstraints).value.permitted_subtrees or []
    for subject in subjects:
        if not any(_is_within(subject, subtree) for subtree in permitted):
            raise StartError(
                f"Mien's authority cannot vouch for {subject.value}. Choose other names, or delete "
                f"{authority_file}, after which every room must be paired and every phone set up again."
            )
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    holds = start, start + SERVER_LASTS
    server = (
        _draft(_named("Mien server"), authority.subject, key, holds, "digital_signature")
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName(subjects), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False)
        .sign(signer, hashes.SHA256())
    )
    _note_served(folder, [server, authority])
    server_file = _keep(folder / "server.pem", server, key)
    return Certificates(server_file, server_file, _keep(folder / "trusted.pem", authority), holds)


def _new_authority(subjects: list[x509.GeneralName]) -> tuple[x509.Certificate, ec.EllipticCurvePrivateKey]:
    key, name = ec.generate_private_key(ec.SECP256R1()), _named(f"Mien authority {os.urandom(3).hex()}")
    permitted = [
        *map(x509.DNSName, LOCAL_DOMAINS),
        *(x509.IPAddress(ip_network(network)) for network in LOCAL_NETWORKS),
        *(x509.IPAddress(ip_network(each.value)) if isinstance(each, x509.IPAddress) else each for each in subjects),
    ]
    authority = (
        _draft(name, name, key, AUTHORITY_HOLDS, "key_cert_sign")
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return authority, key


def _draft(
    subject: x509.Name, issuer: x509.Name, key: ec.EllipticCurvePrivateKey, holds: tuple[datetime, datetime], use: str
) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(holds[0])
        .not_valid_after(holds[1])
        .add_extension(x509.KeyUsage(**{each: each == use for each in _USES.split()}), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _subject(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def _is_within(subject: x509.GeneralName, subtree: x509.GeneralName) -> bool:
    if type(subject) is not type(subtree):
        return False
    if isinstance(subject, x509.DNSName):
        return f".{subject.value}".endswith(f".{subtree.value}")
    return subject.value in subtree.value


def _note_served(folder: Path, chain: Sequence[x509.Certificate]) -> None:
    data_folder.replace(folder / SERVED_FILE, b"".join(each.public_bytes(Encoding.PEM) for each in chain))


def _keep(path: Path, certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey | None = None) -> Path:
    """A key and its certificate share a file, which appears whole, so that no crash can part them."""
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) if key else b""
    return data_folder.replace(path, certificate.public_bytes(Encoding.PEM) + secret)
