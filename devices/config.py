"""What an agent is told: its server, and the sensors that are plugged into this computer."""

import hashlib
import ipaddress
import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, FilePath, HttpUrl, ValidationError, field_validator

from recognition.errors import InputError


class ReplayConfig(BaseModel, frozen=True, extra="forbid"):
    paths: tuple[Path, ...] = Field(min_length=1)
    sensor: str | None = None
    focal_px: float | None = None
    depth_scale_mm: float | None = None


class SensorConfig(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    token: str = Field(repr=False)
    replay: ReplayConfig

    @field_validator("token")
    @classmethod
    def _fits_in_a_header(cls, token: str) -> str:
        token = token.strip()
        if not token or not all("!" <= character <= "~" for character in token):
            raise ValueError("it must be the one word that the server showed when the sensor was registered")
        return token

    @property
    def fingerprint(self) -> str:
        """Tells sensors apart in logs and on disk, without giving their tokens away."""
        return hashlib.sha256(self.token.encode()).hexdigest()[:12]


def _spool_in_memory() -> Path:
    """A folder in memory where the system has one, so that no face rests on a bedroom's disk."""
    places = (os.environ.get("XDG_RUNTIME_DIR"), "/dev/shm")
    parent = next((place for place in places if place and os.access(place, os.W_OK)), tempfile.gettempdir())
    return Path(parent, f"mien-agent-{os.getuid()}")


class Config(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    server: HttpUrl
    ca_file: FilePath | None = None
    spool: Path = Field(default_factory=_spool_in_memory)
    sensors: tuple[SensorConfig, ...] = Field(min_length=1)

    @field_validator("server")
    @classmethod
    def _is_private(cls, server: HttpUrl) -> HttpUrl:
        if server.scheme != "https" and not _is_loopback(server.host or ""):
            raise ValueError("plain HTTP would show faces and the token to the network, so use https://")
        return server

    @field_validator("sensors")
    @classmethod
    def _are_distinct(cls, sensors: tuple[SensorConfig, ...]) -> tuple[SensorConfig, ...]:
        if len({sensor.token for sensor in sensors}) < len(sensors):
            raise ValueError("two have the same token, and each needs its own")
        return sensors

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise InputError(f"{field}: {first['msg'].removeprefix('Value error, ')}.") from error

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            if path.stat().st_mode & 0o077:
                raise InputError("it holds tokens, and other users can open it. Run chmod 600 on it.")
            return cls.of(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from error
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
