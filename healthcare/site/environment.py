"""Reading environment variables. One that cannot be used is named, but never quoted, since it may hold a password."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
PULSE_VARIABLE = "MIEN_PULSE_FILE"

# Not `environ.Env`, which takes a secret that starts with $ for the name of another variable.
_VARIABLES = environ.FileAwareMapping()
_ON, _OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


def text(name: str) -> str:
    """Or the content of the file that NAME_FILE names, without its last line break. Empty if neither is set."""
    return str(_VARIABLES.get(name, "")).strip()


def flag(name: str) -> bool:
    if (word := text(name).lower()) not in _ON + _OFF:
        raise ImproperlyConfigured(f"{name} must be true or false.")
    return word in _ON


def count(name: str, default: int) -> int:
    digits = text(name) or str(default)
    if not digits.isdecimal() or not int(digits):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0.")
    return int(digits)


def url(name: str, *schemes: str, password_name: str = "") -> str:
    """Empty if it is not set. The variable `password_name`, if that is set, gives its password."""
    if not (given := text(name)):
        return ""
    try:
        parts = urlsplit(given)
        parts.port  # noqa: B018  # A password with a slash in it is taken for one.
    except ValueError:
        raise ImproperlyConfigured(f"{name} is no URL. In a password, write / as %2F, # as %23 and ? as %3F.") from None
    if not given.startswith(starts := tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(starts)}.")
    if not (password := password_name and text(password_name)):
        return given
    host = parts.netloc.rpartition("@")[2]
    return parts._replace(netloc=f"{parts.username or ''}:{quote(password, safe='')}@{host}").geturl()


def provider() -> tuple[str, str, str, str]:
    """The OpenID Connect provider's issuer and name, and Mien's client id and secret there. Empty if there is none."""
    issuer = url("MIEN_OIDC_ISSUER", "https", "http")
    client = text("MIEN_OIDC_CLIENT_ID"), text("MIEN_OIDC_CLIENT_SECRET")
    if any((issuer, *client)) and not all((issuer, *client)):
        raise ImproperlyConfigured("Set all of MIEN_OIDC_ISSUER, MIEN_OIDC_CLIENT_ID and MIEN_OIDC_CLIENT_SECRET.")
    parts = urlsplit(issuer)
    is_private = parts.scheme == "https" or parts.hostname in (*LOOPBACK, "::1")
    if issuer and (not (is_private and parts.hostname) or parts.username is not None):
        raise ImproperlyConfigured("MIEN_OIDC_ISSUER must be https://HOST, with the provider's path if it has one.")
    known = {"login.microsoftonline.com": "Microsoft", "accounts.google.com": "Google"}
    return issuer, text("MIEN_OIDC_NAME") or known.get(parts.netloc, parts.hostname or ""), *client


def email(name: str, default: str) -> str:
    if not re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", given := text(name) or default, re.ASCII):
        raise ImproperlyConfigured(f"{name} must be an e-mail address.")
    return given


def origins(name: str, default: str) -> list[str]:
    """Separated by commas. A host may start with `*.`, for all names under it."""
    given = [each.rstrip("/") for each in (text(name) or default).lower().replace(",", " ").split()]
    origin = r"(https://(\*\.)?[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:[0-9]+)?"
    if not all(re.fullmatch(origin, each) for each in given):
        raise ImproperlyConfigured(f"{name} must list addresses like https://HOST. Plain HTTP is for loopback only.")
    return given


def store(name: str, data_folder: Path) -> dict[str, Any]:
    """An entry of STORAGES: a folder of the data folder, or of the bucket at MIEN_S3_URL."""
    if not (address := url("MIEN_S3_URL", "https", "http")):
        private = {"file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
        options = {"location": data_folder / name, **private}
        return {"BACKEND": "healthcare.site.storage.DurableStorage", "OPTIONS": options}
    parts = urlsplit(address)
    bucket, _, prefix = parts.path.strip("/").partition("/")
    is_private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in (*LOOPBACK, "::1"))
    if not (bucket and is_private) or parts.username:
        raise ImproperlyConfigured("MIEN_S3_URL must be https://HOST/BUCKET. Clips cross no network in the clear.")
    # Without keys, boto3 would look for some in files and on the network.
    keys = {"access_key": text("MIEN_S3_ACCESS_KEY"), "secret_key": text("MIEN_S3_SECRET_KEY")}
    if not all(keys.values()):
        raise ImproperlyConfigured("MIEN_S3_URL needs MIEN_S3_ACCESS_KEY and MIEN_S3_SECRET_KEY.")
    options = {
        "endpoint_url": f"{parts.scheme}://{parts.netloc}",
        "bucket_name": bucket,
        "location": f"{prefix}/{name}".lstrip("/"),
        "region_name": text("MIEN_S3_REGION") or "us-east-1",
        **keys,
    }
    return {"BACKEND": "healthcare.site.bucket.BucketStorage", "OPTIONS": options}
