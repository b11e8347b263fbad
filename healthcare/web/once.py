"""A form that is sent twice, by a double tap or a reload, is carried out once and gets its first reply again.

No view or template has to ask for this. Django masks the CSRF token afresh for each page that it renders, so two
requests with the same token, address and answers come from the same form on the same screen.
"""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from pydantic import BaseModel, ConfigDict

from healthcare.accounts import submissions

DOUBLE_TAP_LASTS = timedelta(seconds=15)


class Reply(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes
    session_before: str | None
    session_after: str | None

    def is_for(self, session: str | None, age: timedelta) -> bool:
        """Only for the sign-in that got it. A double tap may have cut the reply off before its new cookie arrived."""
        if session != self.session_after and not (session == self.session_before and age < DOUBLE_TAP_LASTS):
            return False
        signed_in = Session.objects.filter(pk=self.session_after, expire_date__gt=timezone.now())
        return self.session_after is None or signed_in.exists()

    def as_response(self) -> HttpResponse:
        response = HttpResponse(self.content, status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


class SendOnce:
    """It comes before the session and CSRF middleware, since signing in changes the cookies of both."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_from_a_page(request):
            return self.get_response(request)
        secret, session = _secret_of(request), request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        if submissions.claim(secret):
            return self._carry_out(request, secret, session)
        if first := submissions.first_reply(secret):
            reply, age = Reply.model_validate_json(first[0]), first[1]
            if reply.is_for(session, age):
                return reply.as_response()
        return _sent_before(request)

    def _carry_out(self, request: HttpRequest, secret: bytes, session: str | None) -> HttpResponseBase:
        response = self.get_response(request)
        if not isinstance(response, HttpResponse) or response.status_code >= HTTPStatus.BAD_REQUEST:
            submissions.release(secret)  # A download or a failure may be tried again.
            return response
        reply = Reply(
            status=response.status_code,
            headers=dict(response.headers),
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            content=response.content,
            session_before=session,
            session_after=request.session.session_key,
        )
        submissions.keep_reply(secret, reply.model_dump_json().encode())
        return response


def _is_from_a_page(request: HttpRequest) -> bool:
    """An agent has no cookie, and its body is left unread. A script may send its cookie as the token each time."""
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return request.method == "POST" and bool(cookie) and request.POST.get("csrfmiddlewaretoken", cookie) != cookie


def _secret_of(request: HttpRequest) -> bytes:
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, hashlib.sha256(upload.read()).digest()))
            upload.seek(0)
    sent = ascii([request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(__name__, sent, algorithm="sha256").digest()


@never_cache
def _sent_before(request: HttpRequest) -> HttpResponse:
    return render(request, "409.html", status=HTTPStatus.CONFLICT)
