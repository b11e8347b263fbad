from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.presenters.ward import ward_for


@page(*CARE_ROLES)
def ward(request: StaffRequest) -> HttpResponse:
    audit.record_look(request.user, Action.VIEWED_WARD)
    return render(request, "ward/page.html", {"ward": ward_for(request.user, timezone.now())})


@page(*CARE_ROLES, polled=True)
def live(request: StaffRequest) -> HttpResponse:
    return render(request, "ward/live.html", {"ward": ward_for(request.user, timezone.now())})
