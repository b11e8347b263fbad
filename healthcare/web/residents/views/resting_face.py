from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents import resting
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import current_stay
from healthcare.web.residents.presenters.resting_face import progress_of
from healthcare.web.submitting import trying
from healthcare.web.ward.presenters.tiles import current_states


def _show(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    now = timezone.now()
    context = {"current": current_states([stay], now)[0], "progress": progress_of(stay.resident, now)}
    return render(request, "residents/resting_face.html", context)


progress = page(*CARE_ROLES)(_show)
live = page(*CARE_ROLES, polled=True)(_show)


@require_POST
@page(*CARE_ROLES)
def begin(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    with trying(request):
        resting.begin_calibration(stay.resident, by=request.user)
    return redirect("resting-face", resident_id)


@require_POST
@page(*CARE_ROLES)
def cancel(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    with trying(request):
        resting.cancel_calibration(stay.resident, by=request.user)
    return redirect("resting-face", resident_id)
