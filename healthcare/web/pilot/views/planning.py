from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.care import pilots
from healthcare.care.models import SAW_THEM
from healthcare.web.access import StaffRequest, page
from healthcare.web.pilot.forms import PilotForm
from healthcare.web.submitting import posted, saving


@page(Role.ADMINISTRATOR, whole_home=True)
def plan(request: StaffRequest) -> HttpResponse:
    running = pilots.running_at(timezone.now())
    form = PilotForm(posted(request), running)
    if form.is_valid():
        with saving(form):
            pilots.plan(form.budget, last_day=form.cleaned_data["last_day"], by=request.user)
            messages.success(request, _("The pilot is changed.") if running else _("The pilot has started."))
            return redirect("pilot")
    checks = (
        {"asked": running.checks.count(), "done": running.checks.filter(answer__in=SAW_THEM).count()} if running else {}
    )
    return render(request, "pilot/plan.html", {"form": form, "running": running, **checks})


@require_POST
@page(Role.ADMINISTRATOR, whole_home=True)
def end(request: StaffRequest) -> HttpResponse:
    pilots.end(by=request.user)
    messages.success(request, _("The pilot has ended. Clinicians can still read its report."))
    return redirect("pilot")
