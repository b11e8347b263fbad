"""An administrator's pages for wall screens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from devices import wire
from healthcare.accounts.models import Role
from healthcare.sensors.models import CODE_LASTS, Screen
from healthcare.sensors.screens import remove_screen, save_screen, screens_managed_by
from healthcare.sensors.services import offer_pairing
from healthcare.web.access import StaffRequest, page
from healthcare.web.submitting import posted, saving
from healthcare.web.wall.forms import ScreenForm
from healthcare.web.wall.presenters import state_of_screen


@page(Role.ADMINISTRATOR)
def every(request: StaffRequest) -> HttpResponse:
    rows = [(screen, state_of_screen(screen, timezone.now())) for screen in screens_managed_by(request.user)]
    return render(request, "wall/screens.html", {"rows": rows})


@page(Role.ADMINISTRATOR)
def add(request: StaffRequest) -> HttpResponse:
    form = ScreenForm(posted(request), Screen(), user=request.user)
    if form.is_valid():
        with saving(form):
            screen = save_screen(Screen(name=form.cleaned_data["name"]), form.cleaned_data["units"], by=request.user)
            return _offer_pairing(request, screen)
    return render(request, "wall/add_screen.html", {"form": form})


@page(Role.ADMINISTRATOR)
def one(request: StaffRequest, screen_id: int) -> HttpResponse:
    screen = get_object_or_404(screens_managed_by(request.user), pk=screen_id)
    form = ScreenForm(posted(request), screen, user=request.user)
    if form.is_valid():
        with saving(form):
            screen.name = form.cleaned_data["name"]
            save_screen(screen, form.cleaned_data["units"], by=request.user)
            return redirect("screens")
    context = {"form": form, "screen": screen, "state": state_of_screen(screen, timezone.now())}
    return render(request, "wall/screen.html", context)


@require_POST
@page(Role.ADMINISTRATOR)
def pair_again(request: StaffRequest, screen_id: int) -> HttpResponse:
    return _offer_pairing(request, get_object_or_404(screens_managed_by(request.user), pk=screen_id))


@require_POST
@page(Role.ADMINISTRATOR)
def remove(request: StaffRequest, screen_id: int) -> HttpResponse:
    screen = get_object_or_404(screens_managed_by(request.user), pk=screen_id)
    remove_screen(screen, by=request.user)
    messages.success(request, _("The screen is removed. It stops showing rooms within seconds."))
    return redirect("screens")


def _offer_pairing(request: StaffRequest, screen: Screen) -> HttpResponse:
    """No redirect: it would have to leave the code in the session."""
    code = wire.join_code(offer_pairing(screen, by=request.user))
    address, expires_at = request.build_absolute_uri(reverse("wall")), timezone.now() + CODE_LASTS
    context = {"screen": screen, "code": code, "address": address, "expires_at": expires_at}
    return render(request, "wall/screen_code.html", context)
