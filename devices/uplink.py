"""One request to the server, and what its answer means for the report that it carried."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import Any
from uuid import uuid4

import httpx
from pydantic import ValidationError

from devices import wire
from devices.config import Config, Model
from recognition.errors import InputError

TIMEOUT_S = 5
MAX_RETRY_AFTER = timedelta(minutes=10)

_X509_V_FLAG_NO_CHECK_TIME = 0x200000  # From OpenSSL's x509_vfy.h. Python has no name for it.


class UplinkError(Exception):
    pass


class RefusedError(UplinkError):
    """The server will never take this report."""


class UnknownSensorError(UplinkError):
    """The token is wrong or revoked."""


class UnavailableError(UplinkError):
    """The same report may be taken later."""

    def __init__(self, cause: str, retry_after: timedelta = timedelta(0)) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class PutOffError(UnavailableError):
    """The server heard the sensor, and may take its next report."""

    def __init__(self, cause: str, retry_after: timedelta, permission: wire.Permission) -> None:
        super().__init__(cause, retry_after)
        self.permission = permission


def connect(config: Config) -> httpx.Client:
    """A client that talks to the server and to nothing else: it follows no redirect and uses no proxy."""
    server, trust = str(config.server), trust_of(config)
    return httpx.Client(base_url=server, verify=trust, timeout=TIMEOUT_S, trust_env=False, follow_redirects=False)


def trust_of(config: Config) -> ssl.SSLContext:
    if config.server.scheme == "http" and not (config.ca_file or config.certificate):
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # It trusts nobody, and spares loading every authority.
    try:
        trust = ssl.create_default_context(cafile=config.ca_file, cadata=config.certificate)
    except OSError as error:
        raise InputError(f"{config.ca_file or 'certificate'} is not in PEM format ({error.strerror}).") from error
    if config.certificate:
        # The pin is trusted as it is, whoever signed it, and by a computer that may believe it is 1970.
        trust.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _X509_V_FLAG_NO_CHECK_TIME
    return trust


def redeem(client: httpx.Client, secret: str) -> wire.Paired:
    return _ask(client, wire.PAIR_PATH, wire.Paired, json=wire.Pairing(code=secret).model_dump())


class Uplink:
    def __init__(self, client: httpx.Client, token: str) -> None:
        self._client = client
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": wire.MEDIA_TYPE}

    def post(self, body: bytes) -> wire.Permission:
        # httpx leaves each request in a reference cycle, which can last for days. Closing lets go of the clip.
        with BytesIO(body) as content:
            return _ask(self._client, wire.PATH, wire.Permission, content=content, headers=self._headers)

    def greet(self, health: wire.Health | None = None, check: wire.Check | None = None) -> wire.Permission:
        """Ask for the permission with a report of no moment, which therefore needs no true time."""
        now, health = datetime.now(UTC), health or wire.Health.now()
        sight = wire.Sight.NOT_WATCHING
        report = wire.Report(id=uuid4(), captured_at=now, sent_at=now, sight=sight, health=health, check=check)
        return self.post(wire.join(report))


def _ask(client: httpx.Client, path: str, answer: type[Model], **request: Any) -> Model:
    try:
        response = client.post(path, **request)
    except httpx.HTTPError as error:
        raise UnavailableError(f"{client.base_url} cannot be reached ({error})") from error
    if response.is_success:
        try:
            return answer.model_validate_json(response.content)
        except ValidationError as error:
            raise UnavailableError(f"{response.url} does not answer as a Mien server does") from error
    cause = f"the server answered {response.status_code} ({_detail(response) or response.reason_phrase})"
    # An answer that is not the API's own is about the request, such as a host name or a proxy's sign-in.
    if response.status_code in (401, 403) and _detail(response):
        raise UnknownSensorError(cause)
    if response.status_code == 413 or (response.status_code in (400, 415, 422) and _detail(response)):
        raise RefusedError(cause)
    with suppress(ValidationError):
        if permission := wire.PutOff.model_validate_json(response.content).permission:
            raise PutOffError(cause, _retry_after(response), permission)
    raise UnavailableError(cause, _retry_after(response))


def _detail(response: httpx.Response) -> str:
    try:
        return str(response.json()["detail"])[:300]
    except (ValueError, KeyError, TypeError):
        return ""


def _retry_after(response: httpx.Response) -> timedelta:
    """Seconds, or a date, which is counted from the answer's own since this computer's may be wrong."""
    try:
        if (value := response.headers["Retry-After"]).isdecimal():
            return min(timedelta(seconds=int(value)), MAX_RETRY_AFTER)
        return min(parsedate_to_datetime(value) - parsedate_to_datetime(response.headers["Date"]), MAX_RETRY_AFTER)
    except (KeyError, ValueError, TypeError, OverflowError):
        return timedelta(0)
