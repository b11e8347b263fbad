from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.alerts import duty
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.submitting import onward


@require_POST
@page(Role.CAREGIVER)
def begin(request: StaffRequest) -> HttpResponse:
    with transaction.atomic():
        duty.begin(request.user)
        audit.record(request.user, Action.BEGAN_DUTY)
    return onward(request, "ward")


@require_POST
@page(Role.CAREGIVER)
def end(request: StaffRequest) -> HttpResponse:
    with transaction.atomic():
        duty.end(request.user)
        audit.record(request.user, Action.ENDED_DUTY)
    return onward(request, "ward")
