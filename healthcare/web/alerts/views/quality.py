from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents.queries import stays_known_to
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.presenters.quality import report_on

WEEKS = {"1": 1, "4": 4, "12": 12}


@page(Role.CLINICIAN)
def quality(request: StaffRequest) -> HttpResponse:
    audit.record_view(request.user, Action.VIEWED_WARD)
    weeks = WEEKS.get(request.GET.get("weeks", ""), 4)
    since = timezone.localdate() - timedelta(weeks=weeks, days=-1)
    report = report_on(list(stays_known_to(request.user, Role.CLINICIAN)), since, timezone.now(), request.home.zone)
    context = {"report": report, "since": since, "weeks": weeks, "spans": WEEKS.values()}
    return render(request, "alerts/quality.html", context)
