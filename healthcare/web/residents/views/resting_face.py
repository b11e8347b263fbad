from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents import resting
from healthcare.residents.models import Stay
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import current_stay
from healthcare.web.pilot.presenters.found import found_between
from healthcare.web.residents.presenters.resting_face import progress_of
from healthcare.web.submitting import trying
from healthcare.web.ward.presenters.state import SOME_SIGNS
from healthcare.web.ward.presenters.tiles import current_states

FOUND_LATELY = timedelta(hours=1)


def _show(request: StaffRequest, resident_id: int, *, asking: bool = False) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    now = timezone.now()
    context = {
        "current": current_states([stay], now)[0],
        "progress": progress_of(stay, now),
        "earlier": resting.earlier_face_of(stay.resident),
        "asking": asking,
    }
    return render(request, "residents/resting_face.html", context)


progress = page(*CARE_ROLES)(_show)
live = page(*CARE_ROLES, polled=True)(_show)


@require_POST
@page(*CARE_ROLES)
def begin(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    if "confirmed" not in request.POST and _would_replace_it_in_distress(stay):
        return _show(request, resident_id, asking=True)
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


@require_POST
@page(*CARE_ROLES)
def put_back(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CARE_ROLES)
    with trying(request):
        resting.put_back_earlier_face(stay.resident, by=request.user)
        messages.success(request, _("The earlier resting face is back."))
    return redirect("resting-face", resident_id)


def _would_replace_it_in_distress(stay: Stay) -> bool:
    now = timezone.now()
    [current] = current_states([stay], now)
    was_found = bool(found_between([stay.resident_id], now - FOUND_LATELY, now + timedelta(seconds=1)))
    looks_distressed = was_found or current.state.tone == "alarm" or current.state is SOME_SIGNS
    return current.can_raise_an_alert and (looks_distressed or stay.resident.alerts.filter(closed_at=None).exists())
