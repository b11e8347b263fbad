from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.residents import services
from healthcare.residents.models import Consent
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import CONSENT_ROLES, current_stay
from healthcare.web.residents.forms.consent import ConsentForm, ReviewForm
from healthcare.web.residents.forms.resident import SinceForm
from healthcare.web.residents.presenters.monitoring import Monitoring
from healthcare.web.submitting import ask_before_striking, posted, saving
from healthcare.workflows import services as workflows


@page(*CONSENT_ROLES)
def record(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CONSENT_ROLES)
    form = ConsentForm(posted(request))
    if form.is_valid():
        with saving(form):
            services.record_consent(stay.resident, by=request.user, **form.details())
            messages.success(request, _("The consent is recorded."))
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/record_consent.html", {"form": form, "stay": stay})


@page(*CONSENT_ROLES)
def review(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *CONSENT_ROLES)
    consent = get_object_or_404(Consent.objects.current(), resident=resident_id)
    form = ReviewForm(posted(request))
    if form.is_valid():
        with saving(form):
            services.review_consent(consent, by=request.user, next_review_on=form.cleaned_data["review_on"])
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/review_consent.html", {"form": form, "stay": stay, "consent": consent})


@page(*Role)
def withdraw(request: StaffRequest, resident_id: int) -> HttpResponse:
    """Whoever is told "stop" can act on it."""
    stay = current_stay(request, resident_id, *Role)
    form = SinceForm(posted(request), user=request.user, stay=stay)
    if form.is_valid():
        with saving(form):
            before = Monitoring.around(stay.resident)
            struck = workflows.withdraw_consent(stay.resident, by=request.user, **form.cleaned_data)
            ask_before_striking(form, stay.resident, struck, *before.faces_erased())
            messages.success(request, _("The consent is withdrawn, and capture in the room has stopped."))
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/withdraw_consent.html", {"form": form, "stay": stay})
