"""Time that is left out although there is consent: pauses, quiet hours, and spans that were not the resident."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.residents import exclusions
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import CONSENT_ROLES, current_stay, latest_stay
from healthcare.web.residents.forms.consent import QuietHoursForm
from healthcare.web.residents.forms.resident import StrikeOutForm
from healthcare.web.residents.presenters.monitoring import Monitoring
from healthcare.web.submitting import ask_before_striking, onward, posted, saving
from healthcare.workflows.striking import not_the_resident


@require_POST
@page(*Role)
def pause(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *Role)
    exclusions.pause(stay.resident, by=request.user)
    return onward(request, "stay-and-consent", resident_id)


@require_POST
@page(*Role)
def resume(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *Role)
    exclusions.resume(stay.resident, by=request.user)
    return onward(request, "stay-and-consent", resident_id)


@page(*CONSENT_ROLES)
def add_quiet_hours(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CONSENT_ROLES)
    form = QuietHoursForm(posted(request))
    if form.is_valid():
        with saving(form):
            exclusions.add_quiet_hours(stay.resident, form.weekly(), by=request.user)
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/add_quiet_hours.html", {"form": form, "stay": stay})


@require_POST
@page(*CONSENT_ROLES)
def remove_quiet_hours(request: StaffRequest, resident_id: int, hours_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CONSENT_ROLES)
    exclusions.end_quiet_hours(get_object_or_404(stay.resident.quiet_hours, pk=hours_id), by=request.user)
    return redirect("stay-and-consent", resident_id)


@page(*Role)
def strike_out(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *Role)
    form = StrikeOutForm(posted(request), user=request.user, stay=stay)
    if form.is_valid():
        with saving(form):
            before = Monitoring.around(stay.resident)
            struck = not_the_resident(stay.resident, by=request.user, **form.cleaned_data)
            ask_before_striking(form, stay.resident, struck, *before.faces_erased())
            messages.success(request, _("That span is struck out."))
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/strike_out.html", {"form": form, "stay": stay})
