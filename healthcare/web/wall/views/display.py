"""The wall screen's own pages. Nobody signs in on it: a cookie holds its token."""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from healthcare.accounts.languages import language_of
from healthcare.home.queries import the_home
from healthcare.sensors import screens
from healthcare.sensors.models import Screen
from healthcare.sensors.services import pair_device
from healthcare.web.submitting import posted
from healthcare.web.wall.forms import CodeForm
from healthcare.web.wall.presenters import wall_for

COOKIE = "mien_wall"
COOKIE_LASTS = timedelta(days=400)  # The longest that browsers allow. Each reply renews it.


@login_not_required
@never_cache
def wall(request: HttpRequest) -> HttpResponse:
    if shown := _show(request, "wall/page.html"):
        return shown
    form = CodeForm(posted(request))
    if form.is_valid():
        if paired := pair_device(Screen.objects.all(), form.cleaned_data["code"]):
            auth.logout(request)  # Whoever fetched the code on this very screen must not stay signed in on a wall.
            return _remember(redirect("wall"), paired[1])
        form.add_error("code", _("The code is mistyped, used or expired. An administrator can make a new one."))
    return render(request, "wall/pair.html", {"form": form, "was_paired": COOKIE in request.COOKIES})


@login_not_required
@never_cache
def live(request: HttpRequest) -> HttpResponse:
    return _show(request, "wall/live.html") or HttpResponseForbidden()


def _show(request: HttpRequest, template: str) -> HttpResponse | None:
    token = request.COOKIES.get(COOKIE, "")
    if not (screen := screens.screen_with_token(token)):
        return None
    screens.note_contact(screen)
    home = getattr(request, "home", None) or the_home()
    with timezone.override(home.zone), translation.override(language_of(None, home)):
        return _remember(render(request, template, {"wall": wall_for(screen, timezone.now())}), token)


def _remember(response: HttpResponse, token: str) -> HttpResponse:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, token, COOKIE_LASTS, path=reverse("wall"), secure=secure, httponly=True, samesite="Lax")
    return response
