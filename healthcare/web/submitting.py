"""What every page with a form has in common."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render, resolve_url
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from healthcare.home.dated import in_words
from healthcare.residents.models import Resident
from healthcare.workflows.striking import Struck


class _UnconfirmedError(Exception):
    pass


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def saving(form: BaseForm) -> Iterator[None]:
    """One transaction. If a service refuses, nothing is saved, and the form is shown again with the reason."""
    try:
        with transaction.atomic():
            yield
    except _UnconfirmedError:
        pass
    except ValidationError as refusal:
        for name, errors in refusal.update_error_dict({}).items():
            form.add_error(name if name in form.fields else NON_FIELD_ERRORS, ValidationError(errors))


@contextmanager
def trying(request: HttpRequest) -> Iterator[None]:
    """`saving`, for a button without a form."""
    try:
        with transaction.atomic():
            yield
    except ValidationError as refusal:
        messages.warning(request, " ".join(refusal.messages))


def ask_first(form: BaseForm, warnings: Sequence[str]) -> None:
    """Inside `saving`: undo it all and show these, unless the user has seen these very warnings for these answers."""
    answers = [form.data.get(name) for name in form.fields]
    seal = hashlib.sha256(repr([answers, *map(str, warnings)]).encode()).hexdigest()
    if warnings and form.data.get("confirmed") != seal:
        form.question = {"warnings": warnings, "seal": seal}  # type: ignore[attr-defined]  # For form_page.html.
        raise _UnconfirmedError


def ask_before_striking(form: BaseForm, resident: Resident, struck: Sequence[Struck], *more: str) -> None:
    """A slip of the date would delete history for good."""
    own = _("This deletes what Mien recorded for this resident from %(start)s to %(end)s.")
    others = _("This deletes what Mien recorded for another resident in the room from %(start)s to %(end)s.")

    def warning(each: Struck) -> str:
        end = _("now") if timezone.now() - each.end < timedelta(minutes=1) else in_words(each.end)
        return (own if each.resident == resident else others) % {"start": in_words(each.start), "end": end}

    ask_first(form, [*dict.fromkeys(map(warning, struck)), *more])


def onward(request: HttpRequest, route: str, *arguments: object) -> HttpResponse:
    """To the page that `next` names if that is one of ours, or else to this route."""
    return redirect(next_page(request) or resolve_url(route, *arguments))


def next_page(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None) else ""


def bad_address(request: HttpRequest, form: Form) -> HttpResponse:
    """Say which parameter of a GET was wrong, and why."""
    return render(request, "bad_address.html", {"form": form}, status=400)
