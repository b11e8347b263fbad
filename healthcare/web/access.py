"""What every signed-in page has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.views.decorators.cache import never_cache

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import roles_of
from healthcare.home.models import Home
from healthcare.home.queries import the_home


class StaffRequest(HttpRequest):
    """A request as `page` hands it to a view."""

    user: User
    home: Home
    roles: set[str]


View = Callable[..., HttpResponseBase]


def page(*roles: Role) -> Callable[[View], View]:
    """For staff with one of these roles, in the home's local time, and never kept by a shared phone's browser.

    Having a role somewhere shows nobody: each view still starts from a query that is limited to the user's units.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, **arguments: Any) -> HttpResponseBase:
            request.home, request.roles = the_home(), roles_of(request.user)
            if request.roles.isdisjoint(roles):
                raise PermissionDenied
            with timezone.override(request.home.zone):
                return view(request, **arguments)

        return never_cache(guarded)

    return decorate


def frame(request: HttpRequest) -> dict[str, Any]:
    """The context of base.html, which also frames sign-in and error pages."""
    roles: set[str] = getattr(request, "roles", set())
    return {
        "home": getattr(request, "home", None) or the_home(),
        "cares": not roles.isdisjoint(CARE_ROLES),
        "administers": Role.ADMINISTRATOR in roles,
    }
