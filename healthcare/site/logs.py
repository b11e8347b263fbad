"""Log lines without names.

Mien's own messages give ids. What others put into a line is the danger: an exception quotes the row or address that
it was about, and a URL holds whatever was typed, or the secret of a password link.
"""

import logging
import threading
import traceback
from collections.abc import Mapping
from copy import copy
from http import HTTPStatus
from typing import Any

from django.core.exceptions import AppRegistryNotReady, ImproperlyConfigured

# These speak of the machine, never of a record. Subclasses from other packages, such as smtplib's, may.
_OF_THE_MACHINE = (OSError, ImportError, MemoryError, ImproperlyConfigured, AppRegistryNotReady)
_OF_A_CONNECTION = {"OperationalError", "InterfaceError", "ConnectionError", "WorkerLostError", "TimeLimitExceeded"}
_OF_REQUESTS = ("django.request", "django.security", "gunicorn")


class WithoutNames(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        record.exc_text, record.msg = None, _bare(record.msg)
        if isinstance(record.args, Mapping):  # Celery's, where `exc` is the exception's repr.
            failure = {"exc": describe(record.exc_info[1]) if record.exc_info and record.exc_info[1] else "..."}
            record.args = {name: _bare(value) for name, value in record.args.items()} | failure
        elif record.name.startswith(_OF_REQUESTS):
            record.args = tuple(_route(_bare(value)) for value in record.args or ())
        else:
            record.args = tuple(_bare(value) for value in record.args or ())
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """Where each exception of the chain was raised, and of what type."""
        error, frames = ei[1], ei[2]
        chain: dict[int, str] = {}
        while error is not None and id(error) not in chain:
            chain[id(error)] = "".join(traceback.format_tb(error.__traceback__ or frames)) + describe(error)
            error, frames = error.__cause__ or (None if error.__suppress_context__ else error.__context__), None
        return "Traceback (most recent call last):\n" + "\nwhich led to:\n".join(reversed(chain.values()))


def is_not_put_off(record: logging.LogRecord) -> bool:
    """A filter. Django would log a line for each report that is put off, and the API logs the cause once a minute."""
    return getattr(record, "status_code", None) not in (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.REQUEST_TIMEOUT)


def describe(error: BaseException) -> str:
    kind = type(error)
    is_standard = kind.__module__ in ("builtins", "socket", "ssl", "django.core.exceptions")
    if (is_standard and isinstance(error, _OF_THE_MACHINE)) or kind.__name__ in _OF_A_CONNECTION:
        return f"{kind.__name__}: {str(error).partition(chr(10))[0]}"  # Later lines are PostgreSQL's DETAIL.
    if kind.__module__.startswith(("devices.", "recognition.")):  # They know of no resident.
        return f"{kind.__name__}: {error}"
    if error.args and isinstance(error.args[0], BaseException):
        return f"{kind.__name__}: {describe(error.args[0])}"
    return kind.__name__


def _bare(value: object) -> object:
    from django.db.models import Model  # Logging is set up first of all.

    if isinstance(value, BaseException):
        return describe(value)
    return f"{value._meta.model_name} {value.pk}" if isinstance(value, Model) else value


def _route(value: object) -> object:
    """A path as its pattern, such as /welcome/<str:token>/."""
    from django.urls import Resolver404, resolve

    if not (isinstance(value, str) and value.startswith("/")):
        return value
    try:
        return f"/{resolve(value.partition('?')[0]).route}"
    except Resolver404:
        return "an unknown path"


def log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    """For `threading.excepthook`, whose default would print the exception's message."""
    logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)
