"""Exchanges a pairing code for a token, and keeps that."""

import ssl
from pathlib import Path

import httpx

from devices import uplink, wire
from devices.config import Config, SensorConfig, SourceConfig, checked
from devices.config_file import load, replacing, to_toml
from recognition.errors import InputError


def pair(path: Path, server: str, code: str, source: SourceConfig, ca_file: Path | None = None) -> wire.Paired:
    """Whatever can be found wrong is found before the code is spent. Other sensors in the file are kept."""
    secret, pin = wire.split_code(code)
    sensor = {"token": "to-come", **source.model_dump(exclude_defaults=True)}
    config = checked(Config, {"server": server, "ca_file": ca_file and ca_file.absolute(), "sensors": [sensor]})
    if pin and config.server.scheme != "https":
        raise InputError("The server that made this code serves HTTPS. Begin its address with https://.")
    before = load(path) if path.exists() else config
    # There is only one standard input, however its frames are described.
    others = [each for each in before.sensors if each.source != source and not (each.stdin and source.stdin)]
    if others and before.server != config.server:
        raise InputError(
            f"{path} has other sensors, paired with {before.server}. Use that address, or delete the file."
        )
    with replacing(path) as file:
        pinned = _pinned_certificate(str(config.server), pin) if pin and not ca_file else None
        config = before.model_copy(update={"server": config.server, "ca_file": config.ca_file, "certificate": pinned})
        with uplink.connect(config) as client:
            paired = uplink.redeem(client, secret)
        new = checked(SensorConfig, sensor | {"token": paired.token, "id": paired.sensor_id})
        kept = [each for each in others if each.id != new.id]
        file.write(to_toml(config.model_copy(update={"sensors": (*kept, new)})))
    return paired


def _pinned_certificate(server: str, pin: str) -> str:
    """Nothing secret is sent before the server is verified, and nothing is believed but what the pin confirms."""
    try:
        with httpx.Client(base_url=server, verify=False, trust_env=False, timeout=uplink.TIMEOUT_S) as stranger:
            certificate = stranger.get(wire.CERTIFICATE_PATH).content
    except httpx.HTTPError as error:
        raise InputError(f"{server} cannot be reached ({error}). Check the address, and its port.") from error
    if wire.pin_of(certificate) != pin:
        raise InputError(f"{server} is not the server that made this code, or the code is mistyped. Check both.")
    return ssl.DER_cert_to_PEM_cert(certificate)
