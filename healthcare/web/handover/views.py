from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts.queries import stays_to_hand_over
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.audit.looks import record_look
from healthcare.web.handover.forms import SHIFT_HOURS, HandoverForm
from healthcare.web.handover.presenters.night import night_of
from healthcare.web.handover.presenters.shift import handover_of
from healthcare.web.pilot.presenters.found import found_between

MOST_TOGETHER = 80
"""With more residents a handover runs to many printed pages, so it is given a unit at a time."""


@page(*CARE_ROLES)
def handover(request: StaffRequest) -> HttpResponse:
    now = timezone.now()
    form = HandoverForm(request.GET, user=request.user, now=now)
    if not form.is_valid():
        return render(request, "handover/page.html", {"form": form, "shifts": SHIFT_HOURS})
    (start, end), unit = form.span, form.cleaned_data["unit"]
    stays = stays_to_hand_over(request.user, since=start)
    is_too_many = stays.count() > MOST_TOGETHER and len(form.units) > 1
    unit = unit or (form.units[0] if is_too_many else None)
    shown = list(stays.filter(room__unit=unit) if unit else stays)
    record_look(request.user, Action.VIEWED_HANDOVER, shown)
    handover = handover_of(shown, start, end, now)
    context = {"form": form, "shifts": SHIFT_HOURS, "unit": unit, "handover": handover, "is_too_many": is_too_many}
    context["night"] = night_of(handover, request.home.zone)
    found = found_between([each.stay.resident_id for each in handover.entries], start, end)
    return render(request, "handover/page.html", context | {"found": found})
