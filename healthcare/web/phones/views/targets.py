"""Where alerts are sent. The screens call a target a phone, which most are."""

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.delivery import targets
from healthcare.delivery.models import Channel, Target
from healthcare.web.access import StaffRequest, page
from healthcare.web.phones.forms import SubscribedPhoneForm, TargetForm
from healthcare.web.phones.presenters import PhoneStatus, gaps_in
from healthcare.web.submitting import posted, saving


@page(Role.ADMINISTRATOR)
def listing(request: StaffRequest) -> HttpResponse:
    if not runs_the_home(request.user):
        return render(request, "phones/list.html")
    every = list(Target.objects.select_related("user", "unit").order_by(Lower("name")))
    return render(
        request, "phones/list.html", {"may": True, "rows": list(map(PhoneStatus, every)), "gaps": gaps_in(every)}
    )


@page(Role.ADMINISTRATOR, whole_home=True)
@sensitive_post_parameters()
def add(request: StaffRequest) -> HttpResponse:
    return _edit(request, Target())


@page(Role.ADMINISTRATOR, whole_home=True)
@sensitive_post_parameters()
def change(request: StaffRequest, target_id: int) -> HttpResponse:
    target = get_object_or_404(Target, pk=target_id)
    if target.channel != Channel.PUSH:
        return _edit(request, target)
    form = SubscribedPhoneForm(posted(request), initial={"faults": target.faults})
    if form.is_valid():
        targets.set_faults(target, form.cleaned_data["faults"], by=request.user)
        return redirect("target", target.pk)
    return render(request, "phones/form.html", {"form": form})


@page(Role.ADMINISTRATOR, whole_home=True)
def detail(request: StaffRequest, target_id: int) -> HttpResponse:
    return render(request, "phones/phone.html", {"row": PhoneStatus(get_object_or_404(Target, pk=target_id))})


@page(Role.ADMINISTRATOR, whole_home=True, polled=True)
def live(request: StaffRequest, target_id: int) -> HttpResponse:
    return render(request, "phones/live.html", {"row": PhoneStatus(get_object_or_404(Target, pk=target_id))})


@require_POST
@page(Role.ADMINISTRATOR, whole_home=True)
def test(request: StaffRequest, target_id: int) -> HttpResponse:
    targets.send_test(get_object_or_404(Target, pk=target_id))
    return redirect("target", target_id)


@page(Role.ADMINISTRATOR, whole_home=True)
def remove(request: StaffRequest, target_id: int) -> HttpResponse:
    target = get_object_or_404(Target, pk=target_id)
    if request.method != "POST":
        return render(request, "phones/remove.html", {"target": target})
    targets.remove(target, by=request.user)
    return redirect("targets")


@page(*Role)
def answer_test(request: StaffRequest, key: str) -> HttpResponse:
    """It takes a sign-in and a tap, as an alert does. Looking proves nothing: mail scanners look too."""
    target = targets.tested_by(key)
    if target and request.method == "POST":
        targets.answer_test(target, by=request.user)
        messages.success(request, _("The test is answered. Mien can reach %(name)s.") % {"name": target.name})
        return redirect("start")
    return render(request, "phones/test_alert.html", {"target": target}, status=200 if target else 410)


def _edit(request: StaffRequest, target: Target) -> HttpResponse:
    form, is_new = TargetForm(posted(request), target), target.pk is None
    if form.is_valid():
        with saving(form):
            targets.save(form.filled_in(), address=form.cleaned_data["address"], by=request.user)
            if is_new and target.signing_key:
                return render(request, "phones/signing_key.html", {"target": target})
            return redirect("target", target.pk)
    return render(request, "phones/form.html", {"form": form, "is_new": is_new})
