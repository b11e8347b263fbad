from copy import copy

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.home.services import set_retention
from healthcare.web.access import StaffRequest, page
from healthcare.web.home.forms import HomeForm, RetentionForm
from healthcare.web.home.presenters import checklist, next_step
from healthcare.web.submitting import ask_first, posted, saving
from healthcare.workflows.home import change_home
from healthcare.workflows.retention import would_delete

SUGGESTED_DETAIL_DAYS = 90


@page(Role.ADMINISTRATOR)
def set_up(request: StaffRequest) -> HttpResponse:
    if not runs_the_home(request.user):
        return redirect("building")
    steps = checklist(request.home)
    return render(request, "home/checklist.html", {"steps": steps, "next_step": next_step(steps)})


@page(Role.ADMINISTRATOR, whole_home=True)
def details(request: StaffRequest) -> HttpResponse:
    home = copy(request.home)
    form = HomeForm(posted(request), initial=vars(home) if home.name else {"language": home.language})
    if form.is_valid():
        with saving(form):
            home.name, home.time_zone = form.cleaned_data["name"], form.cleaned_data["time_zone"]
            home.language = form.cleaned_data["language"] or home.language
            change_home(home, by=request.user)
            return redirect("set-up")
    return render(request, "home/details.html", {"form": form})


@page(Role.ADMINISTRATOR, whole_home=True)
def retention(request: StaffRequest) -> HttpResponse:
    home = copy(request.home)
    if not home.name:
        messages.warning(request, _("Name the home first."))
        return redirect("home")
    is_chosen = home.retention_chosen or home.detail_days
    form = RetentionForm(posted(request), initial=vars(home) if is_chosen else {"detail_days": SUGGESTED_DETAIL_DAYS})
    if form.is_valid():
        with saving(form):
            set_retention(home, by=request.user, **form.cleaned_data)
            ask_first(form, _losses(*would_delete(home)))
            return redirect("set-up")
    return render(request, "home/retention.html", {"form": form})


def _losses(observations: bool, residents: int) -> list[str]:
    losses = [_("Some observations are older than that. They will be deleted within the hour.")] if observations else []
    if residents:
        erasures = ngettext(
            "%(count)d discharged resident will be erased within the hour.",
            "%(count)d discharged residents will be erased within the hour.",
            residents,
        )
        losses.append(erasures % {"count": residents})
    return losses
