"""What every signed-in page has in common."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from healthcare.accounts import rules, second_factor
from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import roles_of, runs_the_home
from healthcare.faults.models import Fault
from healthcare.home.models import Home
from healthcare.home.queries import the_home
from healthcare.web.menu import menu_for


class StaffRequest(HttpRequest):
    """A request as `page` hands it to a view."""

    user: User
    home: Home
    roles: set[str]
    step_to_go: str | None
    """The route of the second factor's page, until the sign-in is complete."""


View = Callable[..., HttpResponseBase]


def page(
    *roles: Role, whole_home: bool = False, polled: bool = False, before_second_factor: bool = False
) -> Callable[[View], View]:
    """For staff with one of these roles, in the home's local time, and never kept by a shared phone's browser.

    Having a role somewhere shows nobody: each view still starts from a query that is limited to the user's units.
    `whole_home` asks for an administrator of every unit. A `polled` page is one that a screen fetches by itself,
    which is no sign that anyone is still there.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, **arguments: Any) -> HttpResponseBase:
            request.home, request.roles = getattr(request, "home", None) or the_home(), roles_of(request.user)
            if request.home.awaits_review and Role.ADMINISTRATOR not in request.roles:
                auth.logout(request)
                return interrupt(request, settings.LOGIN_URL)
            if not polled:
                _note_activity(request)
            request.step_to_go = _step_to_go(request)
            if request.step_to_go and not before_second_factor:
                return interrupt(request, request.step_to_go)
            if request.roles.isdisjoint(roles) or (whole_home and not runs_the_home(request.user)):
                raise PermissionDenied
            with timezone.override(request.home.zone):
                return view(request, **arguments)

        return never_cache(guarded)

    return decorate


def interrupt(request: HttpRequest, route: str) -> HttpResponseRedirect:
    """To a step of signing in, and then back. A form is not sent again: its page says that it was not saved."""
    if request.method != "POST":
        return redirect_to_login(request.get_full_path(), route)
    its_page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="").geturl()
    return redirect_to_login(reverse("not-saved", query={"next": its_page}), route)


def frame(request: HttpRequest) -> dict[str, Any]:
    """The context of base.html, which also frames sign-in and error pages."""
    roles: set[str] = set() if getattr(request, "step_to_go", None) else getattr(request, "roles", set())
    return {
        "home": getattr(request, "home", None) or the_home(),
        "works_here": bool(roles),
        "menu": menu_for(roles, here=getattr(request.resolver_match, "url_name", None), path=request.path),
        "cares": not roles.isdisjoint(CARE_ROLES),
        "administers": Role.ADMINISTRATOR in roles,
        "home_has_a_fault": Fault.objects.current().filter(room=None).exists,
    }


def _note_activity(request: StaffRequest) -> None:
    now = timezone.now()
    began = datetime.fromisoformat(request.session.setdefault("began", now.isoformat()))
    request.session.set_expiry(rules.sign_in_ends(request.roles, began=began, last_active=now))


def _step_to_go(request: StaffRequest) -> str | None:
    if request.user.is_verified():  # type: ignore[attr-defined]  # django-otp's middleware adds it.
        return None
    if second_factor.app_of(request.user):
        return "code"
    return "app" if rules.needs_second_factor(request.roles, simulated=request.home.simulated) else None
