from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import roles_in
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import pain, patterns
from healthcare.care.models import Assessment, CareAction, Comforts
from healthcare.residents.models import Stay
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import latest_stay
from healthcare.web.pain.forms import PAINAD_PROMPTS, ComfortsForm
from healthcare.web.pain.presenters.record import whole_record
from healthcare.web.submitting import onward, posted

LINES_A_PAGE = 30


@page(*CARE_ROLES)
def of_a_resident(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay, now = latest_stay(request, resident_id, *CARE_ROLES), timezone.now()
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    record = whole_record(resident_id, now)
    context: dict[str, Any] = {
        "stay": stay,
        "due": record.due,
        "lines": Paginator(record.lines, LINES_A_PAGE).get_page(request.GET.get("page")),
        "comforts": Comforts.objects.filter(resident=resident_id).select_related("by").first(),
    }
    if _is_their_clinician(request, stay):
        end = stay.ends_at or now
        span = (resident_id, end - patterns.LOOKS_BACK, end + timedelta(seconds=1))
        context["patterns"] = {
            "start": span[1],
            "end": end,
            "parts": patterns.PARTS_OF_THE_DAY,
            "causes": patterns.causes_by_time_of_day(*span, request.home.zone).items(),
            "followed": patterns.what_followed(*span),
            "no_claim": patterns.NO_CLAIM,
        }
    return render(request, "pain/record.html", context)


@page(*CARE_ROLES)
def score(request: StaffRequest, resident_id: int, assessment_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    given = get_object_or_404(stay.resident.assessments, pk=assessment_id)
    items = [(heading, points) for (heading, *_), points in zip(PAINAD_PROMPTS.values(), given.items, strict=False)]
    return _one(request, stay, given, {"title": str(given.score), "items": items})


@page(*CARE_ROLES)
def action(request: StaffRequest, resident_id: int, action_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    done = get_object_or_404(stay.resident.actions, pk=action_id)
    return _one(request, stay, done, {"title": done.get_kind_display()})


@page(*CARE_ROLES)
def comforts(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    form = ComfortsForm(posted(request), initial={"text": patterns.comforts_of(resident_id)})
    if form.is_valid():
        pain.write_comforts(resident_id, form.cleaned_data["text"], by=request.user)
        messages.success(request, _("It is saved."))
        return onward(request, "pain", resident_id)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    return render(request, "pain/comforts.html", {"form": form, "stay": stay})


def may_correct(request: StaffRequest, stay: Stay, recorded_by: User | None) -> bool:
    """As with a note: whoever recorded it, or a clinician."""
    return recorded_by == request.user or _is_their_clinician(request, stay)


def _one(request: StaffRequest, stay: Stay, entry: Assessment | CareAction, shown: dict[str, Any]) -> HttpResponse:
    may_remove = may_correct(request, stay, entry.by)
    if "remove" in request.POST:
        if not may_remove:
            raise PermissionDenied
        pain.remove(entry, by=request.user)
        messages.success(request, _("It is removed."))
        return redirect("pain", stay.resident_id)
    audit.record_view(request.user, Action.VIEWED_CARE, stay.resident_id)
    return render(request, "pain/entry.html", {"stay": stay, "entry": entry, "may_remove": may_remove, **shown})


def _is_their_clinician(request: StaffRequest, stay: Stay) -> bool:
    return Role.CLINICIAN in roles_in(request.user, stay.room.unit)
