from django.http import HttpResponse
from django.shortcuts import render

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.timeline.rules import day_bounds
from healthcare.web.access import StaffRequest, page
from healthcare.web.audit.forms import SearchForm
from healthcare.web.audit.presenters import PAGE, Log
from healthcare.web.submitting import bad_address


@page(Role.ADMINISTRATOR)
def search(request: StaffRequest) -> HttpResponse:
    log = Log(request.user)
    form = SearchForm(request.GET, residents=log.residents, people=log.people)
    if not form.is_valid():
        return bad_address(request, form)
    audit.record_view(request.user, Action.VIEWED_AUDIT)
    wanted = dict(form.cleaned_data)
    day = wanted.pop("day")
    lines = log.search(until=day_bounds(day, request.home.zone)[1] if day else None, **wanted)
    older = lines[-1].entry.pk if len(lines) == PAGE else None
    return render(request, "audit/log.html", {"form": form, "lines": lines, "older": older})
