from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.residents import resting
from healthcare.residents.queries import stays_cared_for_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.presenters.sitting import progress_of
from healthcare.web.presenters.ward import tiles_for


@page(*CARE_ROLES)
def progress(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = get_object_or_404(stays_cared_for_by(request.user), resident=resident_id)
    now = timezone.now()
    context = {"tile": tiles_for([stay], now)[0], "progress": progress_of(stay.resident, now)}
    return render(request, "resident/resting_face.html", context)


@require_POST
@page(*CARE_ROLES)
def begin(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = get_object_or_404(stays_cared_for_by(request.user), resident=resident_id)
    try:
        resting.begin_sitting(stay.resident, by=request.user)
    except ValidationError as error:
        messages.warning(request, error.messages[0])
    return redirect("resting-face", resident_id)


@require_POST
@page(*CARE_ROLES)
def cancel(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = get_object_or_404(stays_cared_for_by(request.user), resident=resident_id)
    resting.cancel_sitting(stay.resident)
    return redirect("resting-face", resident_id)
