"""Which phone a browser is. A cookie says so, and outlasts every sign-in on it."""

from datetime import timedelta
from typing import cast

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from healthcare.delivery import subscriptions
from healthcare.delivery.models import Target
from healthcare.web.access import StaffRequest
from healthcare.workflows import phones

COOKIE = "mien_phone"
COOKIE_LASTS = timedelta(days=400)
"""Chrome keeps none for longer. Each sign-in renews it."""
DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")
_FOLLOWED = "phone_followed"


def token_of(request: HttpRequest) -> str:
    return request.COOKIES.get(COOKIE, "")


def phone_of(request: HttpRequest) -> Target | None:
    return subscriptions.phone_with(token_of(request))


def device_of(request: HttpRequest) -> str:
    """Enough to tell one person's phones apart."""
    return next((name for name in DEVICES if name in request.headers.get("User-Agent", "")), "")


def remember(response: HttpResponseBase, token: str) -> None:
    response.set_cookie(
        COOKIE, token, COOKIE_LASTS, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax"
    )


class FollowSignIn(MiddlewareMixin):
    """At the first page of each sign-in, however that was made. A password that still needs its code is not enough."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_let_in = hasattr(request, "step_to_go") and not request.step_to_go and request.user.is_authenticated
        if not (is_let_in and token_of(request)) or request.session.get(_FOLLOWED) or COOKIE in response.cookies:
            return response
        if phone := phone_of(request):
            phones.follow_sign_in(phone, cast(StaffRequest, request).user, device=device_of(request))
            remember(response, token_of(request))
        else:
            response.delete_cookie(COOKIE, samesite="Lax")
        request.session[_FOLLOWED] = True
        return response
