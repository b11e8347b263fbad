"""What comes before every page: its language, and the sign-in."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin

from healthcare.accounts.languages import language_of
from healthcare.accounts.models import User
from healthcare.home.queries import the_home
from healthcare.web.access import interrupt

FOR_PROGRAMS = ("/api/v1/", "/healthz", "/metrics")
"""These are always in English, and a clip's path has no query to spare."""
_LAST_KNOWN = "homes-language"


class HomesLanguage:
    """As this process last knew it, for replies that come before the sign-in is looked at, or without a database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(FOR_PROGRAMS):
            return self.get_response(request)
        with translation.override(cache.get(_LAST_KNOWN, settings.LANGUAGE_CODE)):
            return self.get_response(request)


class PersonsLanguage(MiddlewareMixin):
    """It lasts until `HomesLanguage` ends. The home is left on the request, so that the page need not load it again."""

    def process_request(self, request: HttpRequest) -> None:
        if request.path.startswith(FOR_PROGRAMS):
            return
        with suppress(DatabaseError):  # The view says so, in its own way.
            request.home = home = the_home()  # type: ignore[attr-defined]
            if not home.name:  # It is not set up yet, so the browser is all there is to go by.
                home.language = translation.get_language_from_request(request)
            cache.set(_LAST_KNOWN, language_of(None, home), None)
            translation.activate(language_of(request.user if isinstance(request.user, User) else None, home))


class SignInRequired(LoginRequiredMiddleware):
    """Keeps staff from being stranded at the address of a button, which is no page."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        return interrupt(request, settings.LOGIN_URL)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """A browser can still get there by its history, or by reloading the page that answered the button."""
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and "text/html" in request.headers.get("Accept", ""):
            explained = render(request, "405.html", status=response.status_code)
            explained["Allow"] = response["Allow"]
            return explained
        return response
