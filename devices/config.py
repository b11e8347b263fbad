"""What an agent is told: its server, and the sensors that are plugged into this computer."""

import hashlib
import ipaddress
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, FilePath, HttpUrl, ValidationError, field_validator, model_validator

from recognition.camera import MAX_SIDE_PX, Intrinsics, UnknownCameraError, intrinsics_for
from recognition.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


class CameraConfig(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """For frames that do not carry their own calibration."""

    sensor: str | None = None
    focal_px: float | None = None
    depth_scale_mm: float | None = Field(default=None, gt=0)


class ReplayConfig(CameraConfig, frozen=True):
    paths: tuple[Path, ...] = Field(min_length=1)


class PipeConfig(CameraConfig, frozen=True):
    width: int = Field(ge=1, le=MAX_SIDE_PX)
    height: int = Field(ge=1, le=MAX_SIDE_PX)

    @property
    def intrinsics(self) -> Intrinsics:
        return intrinsics_for((self.height, self.width), self.sensor, self.focal_px)

    @model_validator(mode="after")
    def _fits_its_camera(self) -> Self:
        with suppress(UnknownCameraError):  # A room that release 0.1.0 paired must still start, to report the fault.
            self.intrinsics.checked()
        return self


class RealSenseConfig(BaseModel, frozen=True, extra="forbid"):
    serial: str = Field(default="", pattern=r"^\w*$")


class SourceConfig(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    """With nothing said, the one RealSense that is plugged in."""

    realsense: RealSenseConfig = RealSenseConfig()
    stdin: PipeConfig | None = None
    replay: ReplayConfig | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(map(bool, (self.realsense.serial, self.stdin, self.replay))) > 1:
            raise ValueError("a sensor has one source: a RealSense, standard input or a replay")
        return self

    @property
    def source(self) -> "SourceConfig":
        return SourceConfig(realsense=self.realsense, stdin=self.stdin, replay=self.replay)


class SensorConfig(SourceConfig, frozen=True):
    id: int | None = None
    token: str = Field(repr=False)

    @field_validator("token")
    @classmethod
    def _fits_in_a_header(cls, token: str) -> str:
        token = token.strip()
        if not token or not all("!" <= character <= "~" for character in token):
            raise ValueError("it must be the one word that pairing gave")
        return token

    @property
    def fingerprint(self) -> str:
        """Tells sensors apart in logs and on disk, without giving their tokens away."""
        return hashlib.sha256(self.token.encode()).hexdigest()[:12]


def spool_in_memory() -> Path:
    """A folder in memory where the system has one, so that no face rests on a bedroom's disk."""
    places = (os.environ.get("XDG_RUNTIME_DIR"), "/dev/shm")
    parent = next((place for place in places if place and os.access(place, os.W_OK)), tempfile.gettempdir())
    return Path(parent, f"mien-agent-{os.getuid()}")


class Config(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    server: HttpUrl
    ca_file: FilePath | None = None
    certificate: str | None = None
    """In PEM format: the one that the pairing code pinned, which is then the only one trusted."""
    spool: Path | None = None
    sensors: tuple[SensorConfig, ...] = Field(min_length=1)

    @field_validator("server", mode="before")
    @classmethod
    def _has_a_scheme(cls, server: object) -> object:
        if isinstance(server, str) and "://" not in server:
            raise ValueError("begin its address with https://")
        return server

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
        if sum(bool(sensor.stdin) for sensor in sensors) > 1:
            raise ValueError("only one can read standard input")
        return sensors

    def sensor_with(self, source: SourceConfig) -> SensorConfig | None:
        """The paired sensor that a command means. Naming no source means the only one."""
        if source != SourceConfig():
            return next((sensor for sensor in self.sensors if sensor.source == source), None)
        if len(self.sensors) > 1:
            raise InputError("Several sensors are paired. Say which, with the options that it was paired with.")
        return self.sensors[0]


def checked(model: type[Model], values: dict[str, Any]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").removesuffix(".")
        raise InputError(f"{'.'.join(map(str, first['loc'])) or 'source'}: {cause}.") from error


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
