from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports.report.pdf import typeset
from healthcare.residents.queries import stays_known_to
from healthcare.web.access import StaffRequest, page
from healthcare.web.audit.looks import record_look
from healthcare.web.pilot.presenters import pooling, printed
from healthcare.web.pilot.presenters.report import Report
from healthcare.web.pilot.presenters.spans import chosen_span, spans_at

RESIDENTS_A_PAGE = 20


@page(Role.CLINICIAN)
def on_screen(request: StaffRequest) -> HttpResponse:
    spans, stays = spans_at(timezone.now()), list(stays_known_to(request.user, Role.CLINICIAN))
    record_look(request.user, Action.VIEWED_PILOT, stays)
    report = Report(stays, chosen_span(spans, request.GET.get("span")))
    residents = Paginator(report.residents, RESIDENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"report": report, "spans": spans, "residents": residents, "by_resident": report.by_resident(residents)}
    return render(request, "pilot/report.html", context)


@page(Role.CLINICIAN)
def as_pdf(request: StaffRequest) -> HttpResponse:
    pdf = typeset("pilot.typ", printed.contents(_exported(request, "PDF"), request.home))
    return _download(pdf, "application/pdf", "mien-pilot-report.pdf")


@page(Role.CLINICIAN)
def as_table(request: StaffRequest) -> HttpResponse:
    table = pooling.table(_exported(request, "CSV"), simulated=request.home.simulated)
    return _download(table.encode(), "text/csv; charset=utf-8", "mien-pilot-table.csv")


def _exported(request: StaffRequest, kind: str) -> Report:
    span = chosen_span(spans_at(timezone.now()), request.GET.get("span"))
    report = Report(list(stays_known_to(request.user, Role.CLINICIAN)), span)
    audit.record_each(request.user, Action.EXPORTED_PILOT, list(report.evidence.residents), detail=kind)
    return report


def _download(content: bytes, media_type: str, name: str) -> HttpResponse:
    return HttpResponse(content, media_type, headers={"Content-Disposition": content_disposition_header(True, name)})
