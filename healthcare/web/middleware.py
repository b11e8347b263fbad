"""Keeps staff from being stranded at the address of a button, which is no page."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render

from healthcare.web.access import interrupt


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        return interrupt(request, settings.LOGIN_URL)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """A browser can still get there by its history, or by reloading the page that answered the button."""
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and "text/html" in request.headers.get("Accept", ""):
            explained = render(request, "405.html", status=response.status_code)
            explained["Allow"] = response["Allow"]
            return explained
        return response
