from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from healthcare.accounts.models import Role
from healthcare.alerts.sensitivity import trial_until
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports.report.pdf import typeset
from healthcare.home.languages import first_offered, offered
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import CONSENT_ROLES, latest_stay
from healthcare.web.papers.forms import PackForm
from healthcare.web.papers.presenters import families, pack
from healthcare.web.papers.presenters.scope import Scope


@page(*Role)
def papers(request: StaffRequest) -> HttpResponse:
    may_pack = not request.roles.isdisjoint(CONSENT_ROLES)
    return _show(request, PackForm(None, user=request.user) if may_pack else None)


@require_GET
@page(*Role)
def leaflet(request: StaffRequest) -> HttpResponse:
    with translation.override(_for_families(request)):
        return _pdf("sheet", families.leaflet(request.home, trial_until(timezone.now())), "leaflet")


@require_GET
@page(*Role)
def consent_form(request: StaffRequest, resident_id: int | None = None) -> HttpResponse:
    stay = None if resident_id is None else latest_stay(request, resident_id, *Role)
    if stay:
        audit.record_view(request.user, Action.VIEWED_STAY, resident_id)
    with translation.override(_for_families(request)):
        form = families.consent_form(request.home, stay, trial_until(timezone.now()))
        return _pdf("sheet", form, "consent-form")


@require_GET
@page(*Role)
def door_sign(request: StaffRequest) -> HttpResponse:
    with translation.override(_for_families(request)):
        return _pdf("sign", families.door_sign(request.home), "door-sign")


@require_GET
@page(*CONSENT_ROLES)
def inspection_pack(request: StaffRequest) -> HttpResponse:
    form = PackForm(request.GET, user=request.user)
    if not form.is_valid():
        return _show(request, form, status=400)
    first, last, unit = (form.cleaned_data[name] for name in ("first", "last", "unit"))
    scope = Scope(request.user, request.home, [unit] if unit else form.units, first, last, timezone.now())
    response = _pdf("inspection", pack.contents(scope), f"inspection-{first}-{last}")
    audit.record_each(request.user, Action.EXPORTED_PACK, [*scope.stays] or [None], detail=f"{first} / {last}")
    return response


def _show(request: StaffRequest, form: PackForm | None, status: int = 200) -> HttpResponse:
    context = {"form": form, "languages": offered(), "chosen": _for_families(request)}
    return render(request, "papers/page.html", context, status=status)


def _for_families(request: StaffRequest) -> str:
    """The language of their papers, which whoever prints them may not share."""
    return first_offered(request.GET.get("language", ""), request.home.language)


def _pdf(template: str, contents: dict[str, Any], name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"mien-{name}.pdf")}
    return HttpResponse(typeset(f"papers/{template}.typ", contents), "application/pdf", headers=headers)
