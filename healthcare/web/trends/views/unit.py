from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.accounts.queries import units_of
from healthcare.audit.models import Action
from healthcare.residents.queries import stays_known_to
from healthcare.web.access import StaffRequest, page
from healthcare.web.audit.looks import record_look
from healthcare.web.trends.presenters.overview import overview_of


@page(Role.CLINICIAN)
def overview(request: StaffRequest, unit_id: int | None = None) -> HttpResponse:
    units = units_of(request.user, Role.CLINICIAN).order_by("name")
    unit = units.first() if unit_id is None else get_object_or_404(units, pk=unit_id)
    stays = list(stays_known_to(request.user, Role.CLINICIAN).filter(room__unit=unit, ends_at=None))
    record_look(request.user, Action.VIEWED_TRENDS, stays)
    context = {"units": units, "unit": unit, "stays": stays, "overview": overview_of(stays, timezone.localdate())}
    return render(request, "trends/unit.html", context)
