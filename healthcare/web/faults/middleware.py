"""What every request has to do with Mien's own faults."""

import logging
from contextlib import suppress
from http import HTTPStatus

from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from healthcare.faults import storage
from healthcare.faults.models import FaultKind
from healthcare.workflows import clock

logger = logging.getLogger(__name__)


class Faults(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        with suppress(DatabaseError):  # The view says so, in its own way.
            clock.follow()

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError):
            logger.error("A page could not use the database. %s", error)
            return _no_database()
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """For what fails outside a view, such as saving the session."""
        has_failed = response.status_code == HTTPStatus.INTERNAL_SERVER_ERROR
        return _no_database() if has_failed and storage.trouble() == FaultKind.DATABASE else response


def _no_database() -> HttpResponse:
    return HttpResponse(render_to_string("faults/no_database.html"), status=HTTPStatus.SERVICE_UNAVAILABLE)
