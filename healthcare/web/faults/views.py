from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.delivery.models import Target
from healthcare.web.access import StaffRequest, page
from healthcare.web.faults.presenters import fault_groups_for
from healthcare.workflows import clock, retention


@page(*Role)
def current(request: StaffRequest) -> HttpResponse:
    context: dict[str, object] = {"groups": fault_groups_for(request.user)}
    if runs_the_home(request.user):
        context |= {"failing": Target.objects.failing().order_by("name"), "confirms_the_date": True}
        if request.home.date_is_in_doubt:
            context["deletes_detail"], context["erases"] = retention.would_delete(request.home)
    return render(request, "faults/list.html", context)


@require_POST
@page(Role.ADMINISTRATOR, whole_home=True)
def confirm_date(request: StaffRequest) -> HttpResponse:
    clock.confirm_date(by=request.user)
    messages.success(request, _("The date is confirmed."))
    return redirect("faults")
