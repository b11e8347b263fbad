from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.delivery.models import Target
from healthcare.web.access import StaffRequest, page
from healthcare.web.faults.forms import DateForm
from healthcare.web.faults.presenters import fault_groups_for
from healthcare.web.submitting import posted, saving
from healthcare.workflows import clock, retention


@page(*Role)
def current(request: StaffRequest) -> HttpResponse:
    is_theirs = runs_the_home(request.user)
    failing = Target.objects.failing().order_by("name") if is_theirs else []
    context = {"groups": fault_groups_for(request.user), "failing": failing, "confirms_the_date": is_theirs}
    return render(request, "faults/list.html", context)


@page(Role.ADMINISTRATOR, whole_home=True)
def confirm_date(request: StaffRequest) -> HttpResponse:
    form = DateForm(posted(request))
    if form.is_valid():
        with saving(form):
            clock.confirm_date(form.cleaned_data["today"], by=request.user)
            messages.success(request, _("The date is confirmed."))
            return redirect("faults")
    deletes_detail, erases = retention.would_delete(request.home)
    return render(request, "faults/date.html", {"form": form, "deletes_detail": deletes_detail, "erases": erases})
