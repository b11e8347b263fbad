from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.accounts.queries import roles_in
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import findings
from healthcare.residents.queries import stays_cared_for_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import latest_stay
from healthcare.web.pilot.forms import FindingForm
from healthcare.web.submitting import posted, saving


@page(*CARE_ROLES)
def record(request: StaffRequest) -> HttpResponse:
    stays = list(stays_cared_for_by(request.user))
    form = FindingForm(posted(request), stays)
    if form.is_valid():
        stay, sign, at = (form.cleaned_data[name] for name in ("stay", "sign", "at"))
        with saving(form):
            finding = findings.record(stay.resident, sign, by=request.user, at=at)
            messages.success(request, render_to_string("pilot/saved.html", {"finding": finding, "room": stay.where}))
            return redirect("ward")
    audit.record_view(request.user, Action.VIEWED_RESIDENTS)
    return render(request, "pilot/found.html", {"form": form, "stays": stays})


@page(*CARE_ROLES)
def one(request: StaffRequest, resident_id: int, finding_id: int) -> HttpResponse:
    """As with a note, whoever recorded it or a clinician may remove it."""
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    finding = get_object_or_404(stay.resident.findings, pk=finding_id, from_note=False)
    may_remove = finding.by == request.user or Role.CLINICIAN in roles_in(request.user, stay.room.unit)
    if "remove" in request.POST:
        if not may_remove:
            raise PermissionDenied
        findings.remove(finding, by=request.user)
        messages.success(request, _("It is removed."))
        return redirect("ward")
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    return render(request, "pilot/finding.html", {"stay": stay, "finding": finding, "may_remove": may_remove})
