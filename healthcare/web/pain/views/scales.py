from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.care import pain
from healthcare.web.access import StaffRequest, page
from healthcare.web.pain.forms import PolicyForm
from healthcare.web.submitting import posted


@page(Role.ADMINISTRATOR, whole_home=True)
def of_the_home(request: StaffRequest) -> HttpResponse:
    form = PolicyForm(posted(request), instance=pain.the_policy())
    if form.is_valid():
        pain.set_policy(form.instance, by=request.user)
        messages.success(request, _("The pain scales are saved."))
        return redirect("pain-scales")
    return render(request, "pain/scales.html", {"form": form})
