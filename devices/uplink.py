"""One request to the server, and what its answer means for the report that it carried."""

import ssl
from datetime import timedelta
from pathlib import Path

import httpx
from pydantic import ValidationError

from devices import wire
from recognition.errors import InputError

TIMEOUT_S = 5
MAX_RETRY_AFTER = timedelta(minutes=10)


class RefusedError(Exception):
    """The server will never take this report."""


class UnknownSensorError(Exception):
    """The token is wrong or revoked."""


class UnavailableError(Exception):
    """The same report may be taken later."""

    def __init__(self, cause: str, retry_after: timedelta = timedelta(0)) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def connect(server: str, ca_file: Path | None = None) -> httpx.Client:
    """A client that talks to `server` and to nothing else: it follows no redirect and uses no proxy."""
    try:
        trust = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise InputError(f"{ca_file} is not a certificate in PEM format ({error.strerror}).") from error
    return httpx.Client(base_url=server, verify=trust, timeout=TIMEOUT_S, trust_env=False, follow_redirects=False)


class Uplink:
    def __init__(self, client: httpx.Client, token: str) -> None:
        self._client = client
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": wire.MEDIA_TYPE}

    def post(self, body: bytes) -> wire.Permission:
        try:
            response = self._client.post(wire.PATH, content=body, headers=self._headers)
        except httpx.HTTPError as error:
            raise UnavailableError(f"{self._client.base_url} cannot be reached ({error})") from error
        if response.is_success:
            return _permission(response)
        cause = f"the server answered {response.status_code} ({_detail(response) or response.reason_phrase})"
        if response.status_code in (401, 403):
            raise UnknownSensorError(cause)
        # A 400 that is not the API's own is about the request, such as a host name that the server does not accept.
        if response.status_code == 413 or (response.status_code in (400, 415, 422) and _detail(response)):
            raise RefusedError(cause)
        raise UnavailableError(cause, _retry_after(response))


def _permission(response: httpx.Response) -> wire.Permission:
    try:
        return wire.Permission.model_validate_json(response.content)
    except ValidationError as error:
        raise UnavailableError(f"{response.url} does not answer as a Mien server does") from error


def _detail(response: httpx.Response) -> str:
    try:
        return str(response.json()["detail"])[:300]
    except (ValueError, KeyError, TypeError):
        return ""


def _retry_after(response: httpx.Response) -> timedelta:
    try:
        return min(timedelta(seconds=int(response.headers["Retry-After"])), MAX_RETRY_AFTER)
    except (KeyError, ValueError, OverflowError):
        return timedelta(0)
