"""Web Push: the request (RFC 8030), its encryption (RFC 8291) and its signature (RFC 8292).

The libraries are slow to import, and most processes never send, so each function imports what it needs.
"""

import json
import re
import time
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from healthcare.delivery.message import Message
from healthcare.delivery.models import Delivery, Target
from healthcare.delivery.problems import Problem

CALL_KEEPS, OTHERS_KEEP = timedelta(minutes=10), timedelta(hours=1)
"""How long a push service holds a message for a phone that is off. A call is repeated by then, if it still holds."""
SIGNATURE_LASTS_H = 12
QUIET = (Delivery.Kind.ANSWERED, Delivery.Kind.HELD, Delivery.Kind.CLOSED)
LONGEST_TITLE, LONGEST_TEXT = 120, 450
"""A push service need take only 4,096 bytes, and JSON needs up to six for a character."""

# Narrower than a URL, so that no parser can find another host in it.
_ADDRESS = re.compile(r"(https?://[a-z0-9.-]+(?::[0-9]{1,5})?)/[!-~]*")


def service_of(address: str) -> str | None:
    """Its origin, if that is a push service to which Mien may send. The address comes from a browser."""
    if not (found := _ADDRESS.fullmatch(address)):
        return None
    patterns = (re.escape(each).replace(r"\*", "[a-z0-9.-]+") for each in settings.PUSH_SERVICES)
    return found[1] if any(re.fullmatch(pattern, found[1]) for pattern in patterns) else None


def new_signing_key() -> str:
    from cryptography.hazmat.primitives.asymmetric import ec

    return urlsafe_base64_encode(ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value.to_bytes(32))


def public_half(signing_key: str) -> str:
    """As a browser takes it."""
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = ec.derive_private_key(int.from_bytes(urlsafe_base64_decode(signing_key)), ec.SECP256R1())
    return urlsafe_base64_encode(key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def can_encrypt_with(public_key: str, auth_secret: str) -> bool:
    from cryptography.hazmat.primitives.asymmetric import ec

    if not (re.fullmatch(r"[\w-]{87}=?", public_key, re.A) and re.fullmatch(r"[\w-]{22}(==)?", auth_secret, re.A)):
        return False
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_base64_decode(public_key))
    except ValueError:
        return False
    return True


def send(target: Target, message: Message, timeout_s: float) -> str:
    """What went wrong, if anything. It needs no database, which may be what the message is about."""
    import httpx
    from pywebpush import WebPusher

    if target.error == Problem.LAPSED:
        return Problem.LAPSED
    if not (service := service_of(target.address)):
        return Problem.NOT_ALLOWED
    keys = {"p256dh": target.public_key, "auth": target.auth_secret}
    content = json.dumps(_for_the_service_worker(message), ensure_ascii=False).encode()
    body = WebPusher({"endpoint": target.address, "keys": keys}).encode(content)["body"]
    # No Topic, which Apple has refused in forms that the RFC allows. The service worker replaces messages instead.
    headers = {
        "Authorization": _authorization(target.signing_key, service, settings.PUSH_CONTACT, int(time.time()) // 3600),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str((CALL_KEEPS if message.data["type"] == Delivery.Kind.CALL else OTHERS_KEEP).seconds),
        "Urgency": "high",
    }
    # Not pywebpush's own request, which follows redirects.
    with httpx.stream(
        "POST", target.address, content=body, headers=headers, timeout=timeout_s, follow_redirects=False
    ) as response:
        if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
            return Problem.LAPSED
        return "" if response.is_success else Problem.PUSH_STATUS.with_detail(response.status_code)


def _for_the_service_worker(message: Message) -> dict[str, Any]:
    """With paths, since the phone knows best by which name it reaches Mien."""
    kind = message.data["type"]
    return {
        "title": message.title[:LONGEST_TITLE],
        "text": message.text[:LONGEST_TEXT],
        "path": message.link.removeprefix(settings.PUBLIC_ADDRESS),
        "tag": message.tag,
        "quiet": kind in QUIET,
        "at": message.data["at"],
        "receipt": reverse("push-receipt", args=[message.key]),
    }


@lru_cache(maxsize=32)
def _authorization(signing_key: str, service: str, contact: str, hour: int) -> str:
    """Apple asks for a new signature no more than once an hour."""
    from py_vapid import Vapid02

    claims = {"aud": service, "sub": f"mailto:{contact}", "exp": (hour + SIGNATURE_LASTS_H) * 3600}
    return str(Vapid02.from_raw(signing_key.encode()).sign(claims)["Authorization"])
