from django.http import HttpResponse
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.alerts import duty
from healthcare.web.access import StaffRequest, page
from healthcare.web.submitting import onward


@require_POST
@page(Role.CAREGIVER)
def begin(request: StaffRequest) -> HttpResponse:
    duty.begin(request.user)
    return onward(request, "ward")


@require_POST
@page(Role.CAREGIVER)
def end(request: StaffRequest) -> HttpResponse:
    duty.end(request.user)
    return onward(request, "ward")
