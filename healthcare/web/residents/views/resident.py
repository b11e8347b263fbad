"""Who lives here, and one resident's stay and consent. Administrators see these, so they show no observation."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.accounts.queries import roles_in
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents.queries import room_mates_of, stays_known_to, with_beds
from healthcare.residents.services import change_details
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import CONSENT_ROLES, latest_stay
from healthcare.web.residents.forms.resident import DetailsForm, EraseForm
from healthcare.web.residents.presenters.consent import consent_statuses, days_of
from healthcare.web.submitting import posted, saving
from healthcare.workflows import services as workflows


@page(*Role)
def everyone(request: StaffRequest) -> HttpResponse:
    audit.record_view(request.user, Action.VIEWED_RESIDENTS)
    everyone = consent_statuses(list(stays_known_to(request.user, *Role)), timezone.now())
    context = {
        "to_review": [each for each in everyone if each.review],
        "any_held": any(each.consent and each.consent.held for each in everyone),
        "current": [each for each in everyone if not each.stay.ends_at],
        "discharged": [each for each in everyone if each.stay.ends_at],
    }
    return render(request, "residents/list.html", context)


@page(*Role)
def one(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *Role)
    audit.record_view(request.user, Action.VIEWED_STAY, resident_id)
    resident, roles, now = stay.resident, roles_in(request.user, stay.room.unit), timezone.now()
    stays = list(with_beds(resident.stays.select_related("room__unit")).order_by("-pk"))
    context = {
        "stay": stay,
        "resident": resident,
        "consent_status": consent_statuses([stay], now)[0],
        "room_mates": [] if stay.ends_at else consent_statuses(list(room_mates_of(stay)), now),
        "stays": stays,
        "ended_consents": resident.consents.exclude(ends_at=None).order_by("-pk"),
        "quiet_hours": [(hours, days_of(hours)) for hours in resident.quiet_hours.current().order_by("pk")],
        "may_see_care": not roles.isdisjoint(CARE_ROLES),
        "may_record_consent": not roles.isdisjoint(CONSENT_ROLES),
        "may_administer": Role.ADMINISTRATOR in roles,
    }
    return render(request, "residents/stay_and_consent.html", context)


@page(*CONSENT_ROLES)
def details(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *CONSENT_ROLES)
    audit.record_view(request.user, Action.VIEWED_STAY, resident_id)
    form = DetailsForm(posted(request), initial=dict(vars(stay.resident)))
    if form.is_valid():
        with saving(form):
            change_details(stay.resident, by=request.user, **form.details())
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/details.html", {"form": form, "stay": stay})


@page(Role.ADMINISTRATOR)
def erase(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, Role.ADMINISTRATOR)
    form = EraseForm(posted(request), resident=stay.resident)
    if form.is_valid():
        with saving(form):
            workflows.erase(stay.resident, by=request.user)
            done = _("Erased. The audit log knows them only as resident %(id)d.")
            messages.success(request, done % {"id": resident_id})
            return redirect("residents")
    return render(request, "residents/erase.html", {"form": form, "stay": stay})
