from django.http import HttpResponse
from django.shortcuts import render

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.delivery.models import Target
from healthcare.web.access import StaffRequest, page
from healthcare.web.faults.presenters import fault_groups_for


@page(*Role)
def current(request: StaffRequest) -> HttpResponse:
    failing = Target.objects.failing().order_by("name") if runs_the_home(request.user) else []
    return render(request, "faults/list.html", {"groups": fault_groups_for(request.user), "failing": failing})
