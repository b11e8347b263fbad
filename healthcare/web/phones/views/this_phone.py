"""A caregiver turns alerts on and off, for the phone in their hand."""

import hashlib
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.alerts import duty
from healthcare.delivery import subscriptions, targets
from healthcare.delivery.models import Channel
from healthcare.delivery.problems import Problem
from healthcare.sensors import certificate
from healthcare.web.access import StaffRequest, page
from healthcare.web.phones import browser
from healthcare.web.phones.presenters import PhoneStatus
from healthcare.web.submitting import trying


@page(Role.CAREGIVER)
def show(request: StaffRequest) -> HttpResponse:
    trusted, here = certificate.to_trust(), browser.phone_of(request)
    others = [phone for phone in request.user.targets.order_by("pk") if phone != here]
    context = {
        "others": list(map(PhoneStatus, others)),
        "key": subscriptions.key_for_browsers(),
        "fingerprint": trusted and hashlib.sha256(trusted).digest().hex(":").upper(),
    }
    return render(request, "phones/this_phone.html", context | _state(request))


@page(Role.CAREGIVER, polled=True)
def live(request: StaffRequest) -> HttpResponse:
    return render(request, "phones/this_phone_live.html", _state(request))


@require_POST
@page(Role.CAREGIVER)
@sensitive_post_parameters()
def subscribe(request: StaffRequest) -> HttpResponse:
    given = subscriptions.Subscription(*(request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")))
    response, device = redirect("this-phone"), browser.device_of(request)
    with trying(request):
        token = subscriptions.subscribe(given, request.user, device=device, token=browser.token_of(request))
        browser.remember(response, token)
    return response


@require_POST
@page(Role.CAREGIVER)
def test(request: StaffRequest) -> HttpResponse:
    if phone := browser.phone_of(request):
        targets.send_test(phone)
    return redirect("this-phone")


@require_POST
@page(Role.CAREGIVER)
def stop(request: StaffRequest) -> HttpResponse:
    """Any of their own, since a phone that is lost cannot ask."""
    for phone in request.user.targets.filter(channel=Channel.PUSH):
        if str(phone.pk) == request.POST.get("phone"):
            targets.remove(phone, by=request.user)
            messages.success(request, _("%(name)s gets no more alerts.") % {"name": phone.name})
    return redirect("this-phone")


@require_POST
@page(*Role, polled=True)
def report_loss(request: StaffRequest) -> HttpResponse:
    """Each page looks whether its phone can still be alerted, and says so here if not."""
    if phone := browser.phone_of(request):
        is_allowed = request.POST.get("permission") == "granted"
        subscriptions.note_loss(phone, Problem.UNSUBSCRIBED if is_allowed else Problem.BLOCKED)
    return HttpResponse(status=204)


def _state(request: StaffRequest) -> dict[str, Any]:
    phone = browser.phone_of(request)
    return {"row": phone and PhoneStatus(phone), "on_duty_until": duty.on_duty_until(request.user, timezone.now())}
