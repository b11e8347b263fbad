import socket
import ssl
from types import SimpleNamespace

import pytest
import time_machine

from devices import uplink
from devices.config import Config, checked
from healthcare.operations import certificates, lan
from healthcare.operations.processes import StartError


def shake_hands(served, pinned, name):
    """As an agent would that has pinned that certificate, but in memory."""
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(served.chain, served.key)
    config = checked(Config, {"server": f"https://{name}", "certificate": pinned, "sensors": [{"token": "t"}]})
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = uplink.trust_of(config).wrap_bio(down, up, server_hostname=name)
    for side in (client, server.wrap_bio(up, down, server_side=True)):
        with pytest.raises(ssl.SSLWantReadError):
            side.do_handshake()
    client.do_handshake()
    return client.version()


def test_a_new_address_needs_no_new_pairing(tmp_path):
    pinned = certificates.of_our_own(tmp_path, ["192.168.1.5"]).trusted.read_text()
    moved = certificates.of_our_own(tmp_path, ["10.0.0.9", "mien.local"])
    assert shake_hands(moved, pinned, "10.0.0.9") == shake_hands(moved, pinned, "mien.local") == "TLSv1.3"
    assert "PRIVATE" not in pinned
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        shake_hands(moved, pinned, "192.168.1.5")


def test_a_room_whose_clock_is_years_behind_still_connects(tmp_path):
    with time_machine.travel("2090-01-01"):
        served = certificates.of_our_own(tmp_path, ["mien.local"])
    assert shake_hands(served, served.trusted.read_text(), "mien.local") == "TLSv1.3"


def test_another_homes_server_is_refused(tmp_path):
    ours, theirs = (certificates.of_our_own(tmp_path / home, ["mien.local"]) for home in "ab")
    with pytest.raises(ssl.SSLCertVerificationError):
        shake_hands(theirs, ours.trusted.read_text(), "mien.local")


def test_the_authority_vouches_for_no_outside_name_that_it_was_not_made_for(tmp_path):
    certificates.of_our_own(tmp_path, ["mien.home.example"])
    with pytest.raises(StartError, match=r"cannot vouch for bank\.example"):
        certificates.of_our_own(tmp_path, ["mien.home.example", "bank.example"])


def test_the_homes_own_certificate_is_pinned_without_its_issuer(tmp_path):
    theirs = certificates.of_our_own(tmp_path / "theirs", ["mien.local"])
    served = certificates.of_the_home(tmp_path / "ours", theirs.chain, theirs.key)
    assert shake_hands(served, served.trusted.read_text(), "mien.local") == "TLSv1.3"
    with pytest.raises(StartError, match="certificate and its unencrypted key"):
        certificates.of_the_home(tmp_path / "ours", theirs.chain, tmp_path / "theirs/authority.pem")


def test_a_server_starts_again_for_a_late_network_or_a_clock_that_was_wrong(empty, tmp_path, settings, monkeypatch):
    settings.DATA_DIR, interfaces = tmp_path, {}
    monkeypatch.setattr(lan.psutil, "net_if_addrs", lambda: interfaces)
    options = {"lan": True, "bind": None, "name": None, "cert": None, "key": None}
    with time_machine.travel("2090-01-01"):
        misdated = lan.prepare(**options)
    early, named = lan.prepare(**options), lan.prepare(**options | {"name": ["mien.local"]})
    assert [each.is_outdated() for each in (misdated, early, named)] == [True, False, False]
    interfaces["eth0"] = [SimpleNamespace(family=socket.AF_INET, address="192.168.1.5")]
    late = lan.prepare(**options)
    assert [each.is_outdated() for each in (early, named, late)] == [True, False, False]
    assert late.address(443) == "https://192.168.1.5"
