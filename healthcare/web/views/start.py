from django.http import HttpResponse
from django.shortcuts import redirect

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.web.access import StaffRequest, page


@page(*Role)
def start(request: StaffRequest) -> HttpResponse:
    return redirect("sensors" if request.roles.isdisjoint(CARE_ROLES) else "ward")
