from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import checks
from healthcare.care.models import Answer, SpotCheck
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import latest_stay
from healthcare.web.pilot.forms import AnswerForm
from healthcare.web.submitting import posted, trying

OFFERED = (
    (Answer.CALM, "check"),
    (Answer.ASLEEP, "eye-closed"),
    (Answer.DISTRESSED, "alert"),
    (Answer.NOT_SEEN, "off"),
)
"""With the icon of each."""


@page(Role.CAREGIVER)
def answer(request: StaffRequest, check_id: int) -> HttpResponse:
    check = get_object_or_404(SpotCheck, pk=check_id)
    stay = latest_stay(request, check.resident_id, Role.CAREGIVER)
    form = AnswerForm(posted(request))
    if form.is_valid():
        with trying(request):
            checks.answer(check, form.cleaned_data["answer"], by=request.user)
            messages.success(request, render_to_string("pilot/answered.html", {"check": check, "room": stay.where}))
        return redirect("ward")
    audit.record_view(request.user, Action.VIEWED_CARE, stay.resident_id)
    closed = checks.why_closed(check, request.user, timezone.now())
    return render(request, "pilot/check.html", {"form": form, "stay": stay, "closed": closed, "offered": OFFERED})
