"""A cookie by which someone says that nobody else uses this browser, so the provider's session in it is theirs."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from healthcare.accounts.models import Identity

COOKIE, LASTS = "own_device", timedelta(days=365)


def is_of(request: HttpRequest, identity: Identity | None) -> bool:
    return identity is not None and request.get_signed_cookie(COOKIE, "", max_age=LASTS) == _mark(identity)


def remember(response: HttpResponse, identity: Identity) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(COOKIE, _mark(identity), max_age=LASTS, secure=secure, httponly=True, samesite="Lax")


def forget(response: HttpResponse) -> None:
    response.delete_cookie(COOKIE)


def _mark(identity: Identity) -> str:
    """With its time, since a restore can give an id out again."""
    return f"{identity.pk}-{identity.connected_at.timestamp()}"
